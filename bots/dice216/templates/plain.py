"""A bot for 216. `print(view)` shows all that it may know, and replays show what it prints."""

from sim import Rng, bot
from sim.games.dice216 import PASS, View, claim, meets, reroll


def best_claim(view: View) -> int:
    """The move that claims the most points, or PASS where the dice meet no card."""
    move, most = PASS, -1
    for card in view.display:
        if meets(view.dice, card) and card.points > most:
            move, most = claim(card), card.points
    return move


@bot("216")
def my_bot(view: View, rng: Rng) -> int:
    """Claims the best card that it meets, and else rerolls all dice."""
    # Helpers make the moves: claim, claim_for_help, reroll, play_help and PASS.
    # Remember nothing between calls, and take any random numbers from `rng`: `rng.choice(view.legal)`.
    move = best_claim(view)
    if move == PASS and view.can_reroll:
        # To try: keep the dice that are close to a card. These are positions in the ascending `view.dice`.
        return reroll((0, 1, 2))
    return move
