"""Two bots for 216 that follow rules of thumb."""

from sim import Rng, bot
from sim.games.dice216 import PASS, View, claim, claim_for_help, dice_after, is_help, meets, reroll

HELP_WORTH = 4  # the points that a help card in hand is expected to bring
HAND = 3  # more help cards than this are seldom used


def points_for(view: View, dice: tuple[int, int, int]) -> int:
    """The most points that these dice could claim."""
    most = 0
    for card in view.display:
        most = max(most, card.points * meets(dice, card))
    return most


def finish(view: View, wants_help: bool) -> int:
    """Claim the best card that the dice meet, or pass."""
    move, most = PASS, -1
    for card in view.display:
        if card.points > most and meets(view.dice, card):
            for_help = wants_help and claim_for_help(card) in view.legal
            move, most = claim_for_help(card) if for_help else claim(card), card.points
    return move


def mean_after_one(view: View, first: int, second: int) -> float:
    """The points to expect from keeping two faces and rolling the third die."""
    points = 0
    for face in range(1, 7):
        points += points_for(view, (first, second, face))
    return points / 6


def best_single_reroll(view: View) -> tuple[int, float]:
    """The best reroll of one die, and the points to expect from it."""
    best, most = 0, -1.0
    for position in range(3):
        mean = mean_after_one(view, view.dice[position - 1], view.dice[position - 2])
        if mean > most:
            best, most = position, mean
    return reroll((best,)), most


def mean_after_two(view: View, kept: int) -> float:
    """The points to expect from keeping one face and rolling two dice."""
    points = 0
    for low in range(1, 7):
        for high in range(low, 7):
            points += (1 if low == high else 2) * points_for(view, (kept, low, high))
    return points / 36


def best_help(view: View) -> tuple[int, int]:
    """The help card move after which the dice are sure to claim the most, and those points."""
    best, most = PASS, 0
    for move in view.legal:
        points = points_for(view, dice_after(view.dice, move)) if is_help(move) else 0
        if points > most:
            best, most = move, points
    return best, most


@bot("216", compiled=True)
def nudger(view: View, rng: Rng) -> int:
    """Claims when it can. Else rerolls the one die that promises most, or all three if none does."""
    move = finish(view, False)
    if move != PASS or not view.can_reroll:
        return move
    move, mean = best_single_reroll(view)
    return move if mean > 2 else reroll((0, 1, 2))


@bot("216", compiled=True)
def tactician(view: View, rng: Rng) -> int:
    """Aims its reroll, collects help cards, and plays one when that pays more than keeping it."""
    late = max(view.scores) > 0.8 * view.rules.target
    worth = 0 if late else HELP_WORTH
    points = points_for(view, view.dice)
    move, helped = best_help(view)
    if not points and view.can_reroll and helped < 2 * worth + 1:
        move, most = best_single_reroll(view)
        for position in range(3):
            mean = mean_after_two(view, view.dice[position])
            if mean > most:
                move, most = reroll(((position + 1) % 3, (position + 2) % 3)), mean
        return move
    bonus = view.rules.perfect_bonus if points and view.perfect else 0
    if helped > points + bonus + worth:
        return move
    return finish(view, worth > view.rules.perfect_bonus and len(view.help_cards) < HAND)
