"""The strongest bot for 216. It rates each way to end the turn, then plays the dice exactly.

Its arithmetic stops at square roots, which round alike on every machine, so its games replay anywhere.
"""

from itertools import combinations_with_replacement
from math import sqrt
from typing import NamedTuple

import numpy as np

from sim import Rng, bot
from sim.games.dice216 import (
    PASS,
    View,
    claim,
    claim_for_help,
    dice_after,
    is_reroll,
    meets,
    outcomes,
    play_help,
)

# Ratios, found by self-play. Every amount of points comes from the view.
HELP_WORTH = 0.9  # of a help card, to the points that a first roll falls short by
SOLO_HELP_WORTH = 0.6  # less, since only bonus points outpace the house
CROWDING = 0.8  # the turns that it takes to put a help card to good use
ONE_DIE_WORTH, ALL_DICE_WORTH = 0.6, 0.4  # of the help cards that roll, to the others
DENIAL = 0.8  # the lead lost for each point that the display offers the next player's first roll
SOLO_DENIAL = 0.3  # the same in solo, where that player is the bot itself
SHARPNESS = 1.0  # turns a lead, in standard deviations of a player's remaining points, into log odds
SOLO_SHARPNESS = 1.6
SAMPLE = 8  # cards that stand for the pile
TIE_BREAK = 1e-6  # a chance to win for a typical card's points, so that it plays on in a decided game

# A spot is three dice, with 0 for each that is yet to be rolled. The rolls come first, as in `Card.rolls`.
FIRST_ROLL = outcomes((0, 0, 0))
ROLLS = len(FIRST_ROLL)
UNFINISHED = [dice for dice in combinations_with_replacement(range(7), 3) if 0 in dice]
NUMBERS = {dice: spot for spot, dice in enumerate([dice for dice, _ in FIRST_ROLL] + UNFINISHED[::-1])}
SPOTS = len(NUMBERS)
SPOT = np.array([NUMBERS[tuple(sorted(dice))] for dice in np.ndindex(7, 7, 7)], np.uint8).reshape(7, 7, 7)
AFTER = np.array(
    [[NUMBERS[dice_after(dice, move)] for dice, _ in FIRST_ROLL] for move in range(64)], np.uint8
)
ONE_ROLLED = np.array([SPOT[1:, middle, high] for _, middle, high in NUMBERS])
# In how many of the 216 ways each roll comes about, and each byte of a set of rolls.
WAYS = np.array([round(216 * chance) for _, chance in FIRST_ROLL])
BYTE_WAYS = WAYS.reshape(7, 8) @ (np.arange(256) >> np.arange(8)[:, None] & 1)
REROLLS = tuple(filter(is_reroll, range(len(AFTER))))
MERIT = np.select([AFTER[:, 0] < ROLLS, AFTER[:, 0] < SPOTS - 1], [1.0, ONE_DIE_WORTH], ALL_DICE_WORTH)
# The columns of a card. Its two moves are 0 where they cannot be made now.
POINTS, MET_BY, CLAIM, CLAIM_FOR_HELP = range(4)


class Outlook(NamedTuple):
    """What turns are like with these cards."""

    cards: np.ndarray  # the display, best first, then a sample of the pile
    shown: int
    reach: int  # the most points that a turn can bring
    points: float  # of a typical card
    met: float  # the chance that a first roll meets a typical card
    hit: float  # the chance that a turn ends in a claim
    pace: float  # a turn's points
    variance: float
    help_worth: float


def chance_of(rolls: int) -> float:
    ways = 0
    for byte in range(7):
        ways += BYTE_WAYS[byte, rolls >> 8 * byte & 255]
    return ways * (1 / 216)


def outlook_of(view: View) -> Outlook:
    rules, display, pile = view.rules, view.display, view.pile
    shown, sampled = len(display), min(SAMPLE, len(pile))
    cards, most = np.empty((shown + sampled, 4), np.int64), 0
    points = squares = met = 0.0
    for index in range(len(cards)):
        card = (
            display[index] if index < shown else pile[(2 * (index - shown) + 1) * len(pile) // (2 * sampled)]
        )
        row, claimable = index, index < shown and meets(view.dice, card)
        while 0 < row < shown and cards[row - 1, POINTS] < card.points:
            for column in range(4):
                cards[row, column] = cards[row - 1, column]
            row -= 1
        for_help = claimable and view.perfect and claim_for_help(card) in view.legal
        cards[row, POINTS], cards[row, MET_BY], most = card.points, card.rolls, max(most, card.points)
        cards[row, CLAIM], cards[row, CLAIM_FOR_HELP] = (
            claimable * claim(card),
            for_help * claim_for_help(card),
        )
        points += card.points
        squares += card.points * card.points
        met += chance_of(card.rolls)
    points, squares, met = points / len(cards), squares / len(cards), met / len(cards)
    miss, scored = 1.0, 0
    for _ in range(rules.display):
        miss *= 1 - met
    for seat in range(rules.players):
        scored += view.scores[seat]
    hit = 1 - miss * miss * miss  # an aimed reroll is about as good as two blind ones
    guess = hit * points + (1 - miss) * rules.perfect_bonus
    pace = (scored + 4 * guess) / ((view.round - 1) * rules.players + view.seat + 4) + 0.01
    variance = hit * (squares - hit * points * points) + miss * (1 - miss) * rules.perfect_bonus**2 + 0.01
    shortfall = miss * points + sqrt(max(0.0, squares - points * points))
    worth = shortfall * (HELP_WORTH if rules.players > 1 else SOLO_HELP_WORTH)
    return Outlook(cards, shown, most + rules.perfect_bonus, points, met, hit, pace, variance, worth)


def left_over(outlook: Outlook, taken: int, least: int) -> tuple[float, float]:
    """A first roll's chance of a card of `least` points, and its mean points, once row `taken` is redrawn."""
    cards, rolls, chance, points = outlook.cards, 0, 0.0, 0.0
    for row in range(outlook.shown):
        if row != taken and cards[row, POINTS] >= least:
            rolls |= cards[row, MET_BY]
            wider = chance_of(rolls)
            chance, points = wider, points + (wider - chance) * cards[row, POINTS]
    if taken < 0:
        return chance, points
    enough = 0
    for row in range(outlook.shown, len(cards)):
        enough += cards[row, POINTS] >= least
    drawn = (1 - chance) * outlook.met * enough / max(1, len(cards) - outlook.shown)
    return chance + drawn, points + drawn * outlook.points


def chance_to_gain(outlook: Outlook, taken: int, points: int, bonus: int, help_cards: int) -> float:
    """That a rival's turn brings at least these points. Each help card counts as two more rolls."""
    if points <= 0:
        return 1.0
    miss, again = 1 - left_over(outlook, taken, points - bonus)[0], 1 - left_over(outlook, taken, points)[0]
    for _ in range(1 + min(help_cards, 3)):
        miss *= again * again
    return 1 - miss


def hand_worth(worth: float, cards: int, turns: float) -> float:
    return worth * cards * turns / (turns + CROWDING * cards)


def odds(log_odds: float) -> float:
    """Close to `exp`."""
    root = log_odds / 4 + sqrt(1 + log_odds * log_odds / 16)
    return (root * root) * (root * root)


def race(view: View, outlook: Outlook, taken: int, score: int, hand: int) -> tuple[float, float, float]:
    """The chance to win after this turn, what a point of help adds to it, and the rounds left."""
    rules, scores, pace = view.rules, view.scores, outlook.pace
    later, pile, bonus = rules.players - 1 - view.seat, len(view.pile) - (taken >= 0), rules.perfect_bonus
    top, goes_on, last = float(score), 1.0, 0.0
    for seat in range(1, rules.players):
        if seat > later:
            top = max(top, scores[seat])
    if top > rules.target or view.round == rules.max_rounds:
        last = 1.0
    elif pile <= later:  # the pile runs out if enough of the later seats claim
        last = 1.0 if pile <= 0 else min(1.0, max(0.0, 0.5 + 0.6 * (later * outlook.hit - pile + 0.5)))
    ahead = last
    for seat in range(1, rules.players):
        lead, held = score - scores[seat], view.help_counts[seat]
        if seat > later:
            ahead *= (lead > 0) + 0.5 * (lead == 0)
            continue
        if ahead and lead <= outlook.reach:
            tied = chance_to_gain(outlook, taken, lead, bonus, held)
            ahead *= 1 - (tied + chance_to_gain(outlook, taken, lead + 1, bonus, held)) / 2
        if last < 1 and scores[seat] + outlook.reach > rules.target:
            goes_on *= 1 - chance_to_gain(outlook, taken, rules.target + 1 - scores[seat], bonus, held)
        top = max(top, scores[seat] + pace)
    if last == 1:
        return ahead, 0.0, 1.0
    by_pile = (pile - later * outlook.hit) / (rules.players * outlook.hit)
    rounds = max(1.0, min(min((rules.target - top) / pace, by_pile) + 0.5, rules.max_rounds - view.round))
    scale = SHARPNESS / sqrt(outlook.variance * (rounds + later / rules.players / 2))
    own, rivals = score + hand_worth(outlook.help_worth, hand, rounds), 0.0
    gift = DENIAL * (left_over(outlook, taken, 0)[1] - outlook.pace / 2)
    for seat in range(1, rules.players):
        theirs = scores[seat] + gift + hand_worth(outlook.help_worth, view.help_counts[seat], rounds)
        rivals += odds(scale * (theirs + (seat <= later) * pace * goes_on - own))
        gift /= 2
    chance = (1 - last) * goes_on / (1 + rivals)
    return ahead + chance, chance * scale * rivals / (1 + rivals), rounds


def solo_race(view: View, outlook: Outlook, taken: int, score: int, hand: int) -> tuple[float, float, float]:
    """Like `race`. The house's take is known but for the next card of the pile."""
    rules, cards, shown, pace = view.rules, outlook.cards, outlook.shown, outlook.pace
    if score >= rules.target:
        return 1.0, 0.0, 1.0
    house = view.scores[1] + (cards[0, POINTS] if taken < 0 else 0)
    next_best = 1 if taken <= 0 else 0
    showing = cards[next_best, POINTS] if next_best < shown else 0
    house_pace = (view.scores[1] + 4 * outlook.points * (2 - outlook.hit)) / (view.round + 3) + 0.01
    limit = min((len(view.pile) - 1) // 2, rules.max_rounds - view.round)
    by_target = min((rules.target - score) / pace, (rules.target - house - showing) / house_pace) + 0.5
    rounds = max(1.0, min(by_target, limit))
    scale = SOLO_SHARPNESS / sqrt(outlook.variance * rounds)
    own = score + hand_worth(outlook.help_worth, hand, rounds) + SOLO_DENIAL * left_over(outlook, taken, 0)[1]
    own += rounds * (pace - house_pace) + (by_target < limit) * house_pace / 2  # it gets there first
    chance, slope, draws = 0.0, 0.0, max(1, len(cards) - shown)
    for row in range(shown, shown + draws):
        theirs = house + max(showing, cards[row, POINTS] if row < len(cards) else 0)
        if limit <= 0:
            chance += score > theirs
        elif theirs < rules.target:
            ahead = 1 / (1 + odds(scale * (theirs - own)))
            chance, slope = chance + ahead, slope + scale * ahead * (1 - ahead)
    return chance / draws, slope / draws, rounds


def ratings(view: View, outlook: Outlook) -> tuple[np.ndarray, float, float]:
    """The value of each way to end the turn, and the price of a first and a second help card.

    The pass and then each of the outlook's shown cards has a row, with three values: after the dice have
    changed, now, and now for a help card. What cannot come about is worth minus infinity.
    """
    cards, hand, rules = outlook.cards, len(view.help_cards), view.rules
    values = np.empty((1 + outlook.shown, 3))
    first = second = TIE_BREAK / 1000
    for row in range(len(values)):
        taken = row - 1
        claimable = taken >= 0 and cards[taken, CLAIM] > 0
        for choice in range(3):
            values[row, choice] = -np.inf
            if choice == 0:
                possible = claimable or view.can_reroll or hand > 0 or taken < 0
            else:
                possible = claimable and (choice == 1 or cards[taken, CLAIM_FOR_HELP] > 0)
            if not possible:
                continue
            if choice == 1 and not view.perfect:
                values[row, 1] = values[row, 0]
                continue
            gain = (cards[taken, POINTS] if row else 0) + (choice == 1) * rules.perfect_bonus
            held = hand + (choice == 2)
            if rules.players > 1:
                chance, slope, rounds = race(view, outlook, taken, view.scores[0] + gain, held)
            else:
                chance, slope, rounds = solo_race(view, outlook, taken, view.scores[0] + gain, held)
            values[row, choice] = chance + TIE_BREAK * gain / (1 + outlook.points)
            if hand and not choice:
                worth = slope * outlook.help_worth / len(values)
                spared = hand_worth(worth, hand - 1, rounds)
                first += hand_worth(worth, hand, rounds) - spared
                second += spared - hand_worth(worth, max(0, hand - 2), rounds)
    return values, first, second


def average(table: np.ndarray, row: int) -> None:
    """Give the spots with dice to roll the mean of their outcomes."""
    for spot in range(ROLLS, SPOTS):
        total = 0.0
        for face in range(6):
            total += table[row, ONE_ROLLED[spot, face]]
        table[row, spot] = total / 6


def improve(table: np.ndarray, row: int, source: int, moves: np.ndarray, card: int, price: float) -> None:
    """Let each roll in `row` play a help card, which leads to the values in `source`."""
    low, middle, high = moves[card, 0], moves[card, 1], moves[card, 2]
    for roll in range(ROLLS):
        best = max(table[source, AFTER[low, roll]], table[source, AFTER[middle, roll]])
        table[row, roll] = max(table[row, roll], max(best, table[source, AFTER[high, roll]]) - price)


def best_move(
    view: View, outlook: Outlook, values: np.ndarray, first: float, second: float
) -> tuple[int, float]:
    """Expectimax over the free reroll and two help cards: the best move under `ratings`, and its value."""
    cards, best, most, ceiling, met = outlook.cards, PASS, values[0, 0], values[0, 0], 0
    for row in range(outlook.shown):
        ceiling, met = max(ceiling, values[1 + row, 0]), met | cards[row, MET_BY]
        for choice in range(2):
            if cards[row, CLAIM + choice] and (values[1 + row, 1 + choice] > most or best == PASS):
                best, most = cards[row, CLAIM + choice], values[1 + row, 1 + choice]
    hand = view.help_cards
    if most >= ceiling - (0 if view.can_reroll else first * ALL_DICE_WORTH) or not (
        view.can_reroll or len(hand)
    ):
        return int(best), most

    moves, held = np.empty((len(hand), 3), np.int64), 0
    for index in range(len(hand)):
        for position in range(3):
            moves[held, position] = play_help(hand[index], position)
        held += held < 2 or moves[held - 2, 0] != moves[held, 0]  # a third copy adds nothing

    # Row 0 ends the turn, row 1 may play two help cards, and row 2 + i has played card i and may play one.
    table = np.empty((2 + held, SPOTS))
    for roll in range(ROLLS):
        table[0, roll] = -np.inf if met >> roll & 1 else values[0, 0]
    for row in range(outlook.shown):
        rolls, value = cards[row, MET_BY], values[1 + row, 0]
        for roll in range(ROLLS):
            table[0, roll] = max(table[0, roll], value if rolls >> roll & 1 else -np.inf)
    for row in range(1, len(table)):
        for roll in range(ROLLS):
            table[row, roll] = table[0, roll]
    if held > 1:
        average(table, 0)

    here = SPOT[view.dice[0], view.dice[1], view.dice[2]]
    for played in range(held):
        for other in range(held):
            if other != played:
                improve(table, 2 + played, 0, moves, other, second * MERIT[moves[other, 0]])
        if AFTER[moves[played, 0], here] >= ROLLS:
            average(table, 2 + played)
        price = first * MERIT[moves[played, 0]]
        for position in range(3):
            value = table[2 + played, AFTER[moves[played, position], here]] - price
            if value > most:
                best, most = moves[played, position], value
        if view.can_reroll:
            improve(table, 1, 2 + played, moves, played, price)
    if view.can_reroll:
        average(table, 1)
        for move in range(REROLLS[0], REROLLS[-1] + 1):
            if table[1, AFTER[move, here]] > most:
                best, most = move, table[1, AFTER[move, here]]
    return int(best), most


@bot("216", compiled=True)
def expert(view: View, rng: Rng) -> int:
    """Plays each turn exactly, for the best estimated chance to win the race."""
    if not len(view.display):
        return PASS
    outlook = outlook_of(view)
    values, first, second = ratings(view, outlook)
    return best_move(view, outlook, values, first, second)[0]
