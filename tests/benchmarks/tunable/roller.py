"""A bot for 216 with five parameters."""

from sim import bot
from sim.games.dice216 import PASS, claim, claim_for_help, dice_after, is_help, meets, reroll

RANGES = {"worth": (0.0, 12.0), "settle": (0.0, 12.0), "aim": (0.0, 8.0), "hand": (0, 5), "late": (0.3, 1.0)}


def points_for(view, dice):
    most = 0
    for card in view.display:
        most = max(most, card.points * meets(dice, card))
    return most


def best_reroll(view, aim):
    """Of one die, or of all three if no die promises `aim` points."""
    best, most = reroll((0, 1, 2)), 6 * aim
    for position in range(3):
        points = 0
        for face in range(1, 7):
            points += points_for(view, (view.dice[position - 1], view.dice[position - 2], face))
        if points > most:
            best, most = reroll((position,)), points
    return best


def finish(view, wants_help):
    move, most = PASS, -1
    for card in view.display:
        if card.points > most and meets(view.dice, card):
            for_help = wants_help and claim_for_help(card) in view.legal
            move, most = claim_for_help(card) if for_help else claim(card), card.points
    return move


@bot("216", compiled=True, tune=RANGES)
def roller(view, rng, worth=10.0, settle=8.0, aim=6.0, hand=0, late=0.5):
    cost = 0.0 if max(view.scores) > late * view.rules.target else worth
    best, most = PASS, float(points_for(view, view.dice))
    for move in view.legal:
        if is_help(move) and (points := points_for(view, dice_after(view.dice, move)) - cost) > most:
            best, most = move, points
    if view.can_reroll and most <= settle:
        return best_reroll(view, aim)
    return best if best != PASS else finish(view, cost > 0 and len(view.help_cards) < hand)
