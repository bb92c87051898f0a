"""The simplest bots for 216. Published figures rest on them, so their play never changes."""

from sim import Rng, bot
from sim.games.dice216 import PASS, View, claim, claim_for_help, meets, play_help, reroll


def best_met(view: View) -> int:
    """The place in the display of the met card with the most points (the first on a tie), or -1."""
    best, most = -1, -1
    for place, card in enumerate(view.display):
        points = card.points if meets(view.dice, card) else -1
        if points > most:
            best, most = place, points
    return best


@bot("216", compiled=True)
def random(view: View, rng: Rng) -> int:
    """Picks evenly among the legal moves."""
    return rng.choice(view.legal)


@bot("216", compiled=True)
def hasty(view: View, rng: Rng) -> int:
    """Claims the best card that it meets, with the bonus points; else rerolls all three dice."""
    best = best_met(view)
    if best >= 0:
        return claim(view.display[best])
    return reroll((0, 1, 2)) if view.can_reroll else PASS


@bot("216", compiled=True)
def thrifty(view: View, rng: Rng) -> int:
    """Keeps one help card. Rerolls its two lowest dice, then plays the card on the lowest."""
    best = best_met(view)
    if best >= 0:
        for_help = claim_for_help(view.display[best])
        return for_help if not view.help_cards and for_help in view.legal else claim(view.display[best])
    if view.can_reroll:
        return reroll((0, 1))
    return play_help(view.help_cards[0], 0) if view.help_cards else PASS
