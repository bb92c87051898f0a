"""Flat Monte Carlo search over one turn of 216, in grades that show what twice the effort is worth."""

from sim import Rng, bot
from sim.games.dice216 import PASS, View, claim, is_claim, meets, sample_state


def best_claim(view: View) -> int:
    best, most = PASS, -1
    for card in view.display:
        if card.points > most and meets(view.dice, card):
            best, most = claim(card), card.points
    return best


def best_move(view: View, rng: Rng, simulations: int) -> int:
    """The move that scores most this turn, over so many rolls, if the best card then met is claimed."""
    best, most = view.legal[0], -1.0
    for move in view.legal:
        ends_turn = move == PASS or is_claim(move)
        tries, scored = 1 if ends_turn else simulations, 0
        for _ in range(tries):
            state = sample_state(view, rng)
            state.apply(move)
            if not ends_turn:
                state.apply(best_claim(state.mover_view()))
            scored += state.scores[0]
        if scored / tries > most:
            best, most = move, scored / tries
    return best


@bot("216", compiled=True)
def search_2(view: View, rng: Rng) -> int:
    """Tries each reroll 2 times, and takes what scores most this turn."""
    return best_move(view, rng, 2)


@bot("216", compiled=True)
def search_4(view: View, rng: Rng) -> int:
    """Tries each reroll 4 times, and takes what scores most this turn."""
    return best_move(view, rng, 4)


@bot("216", compiled=True)
def search_8(view: View, rng: Rng) -> int:
    """Tries each reroll 8 times, and takes what scores most this turn."""
    return best_move(view, rng, 8)


@bot("216", compiled=True)
def search_16(view: View, rng: Rng) -> int:
    """Tries each reroll 16 times, and takes what scores most this turn."""
    return best_move(view, rng, 16)
