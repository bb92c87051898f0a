"""`expert`, with other tastes and one flaw at a time. The benchmark puts `good.py` beside it."""

from good import expert

from sim import bot
from sim.games.dice216 import (
    PASS,
    claim,
    claim_for_help,
    is_claim,
    is_help,
    is_reroll,
    meets,
    reroll,
    slot_of,
    takes_help,
)


def met_claim(view, sign):
    """Of the card with the most points, or with `sign` -1 the fewest."""
    move, best = PASS, -1000
    for card in view.display:
        if meets(view.dice, card) and sign * card.points > best:
            move, best = claim(card), sign * card.points
    return move


def flawed_claim(view, move, flaw):
    card = view.display[0]
    for each in view.display:
        if each.slot == slot_of(move):
            card = each
    if flaw == 1 and met_claim(view, -1) != claim(card):
        return met_claim(view, -1)
    if flaw == 2 and takes_help(move):
        return claim(card)
    if flaw == 3 and claim_for_help(card) in view.legal:
        return claim_for_help(card)
    if flaw == 4 and view.can_reroll and card.points <= 7:
        return reroll((0, 1, 2))
    return move


def flawed_move(view, rng, move, flaw):
    is_late = max(view.scores) >= 0.8 * view.rules.target
    if is_claim(move):
        return reroll((0,)) if flaw == 5 and is_late and view.can_reroll else flawed_claim(view, move, flaw)
    if is_reroll(move):
        if flaw == 6 or (flaw == 7 and is_late):
            return reroll((0, 1, 2)) if flaw == 6 else reroll((rng.randrange(3),))
        return reroll((0, 1)) if flaw == 8 else move
    if is_help(move) and flaw == 9:
        return reroll((0, 1)) if view.can_reroll else met_claim(view, 1)
    return view.legal[-1] if flaw == 10 and is_help(move) else move


@bot("216", compiled=True)
def planted(view, rng, flaw=0, rate=1.0):
    move = expert(view, rng)
    return flawed_move(view, rng, move, flaw) if rng.random() < rate else move
