"""The kinds of decision in 216, for a diagnosis. A turn offers several, so the two moves tell which."""

from collections.abc import Callable, Sequence

import numpy as np

from sim.engine.game import Record
from sim.games.dice216 import moves as codes
from sim.games.dice216.moves import Card
from sim.games.dice216.odds import reroll_value
from sim.games.dice216.view import View

KINDS = (
    "choosing whether to claim or reroll",
    "choosing which card to claim",
    "choosing which dice to reroll",
    "playing help cards",
    "choosing the bonus of a perfect claim",
)
CLAIM_OR_REROLL, WHICH_CARD, WHICH_DICE, HELP_CARDS, BONUS = range(len(KINDS))
JOINT_KINDS = {"taking and playing help cards": (HELP_CARDS, BONUS)}
CIRCUMSTANCES = (("in the last rounds", "before the last rounds"),)
_LAST_SHARE, _LAST_ROUNDS = 0.75, 3  # of the target, and of cards in the pile
_DICE = {1: "one die", 2: "two dice", 3: "all three dice"}


def kinds(rows: np.ndarray, moves: np.ndarray, better: np.ndarray) -> np.ndarray:
    low, high = np.minimum(moves, better), np.maximum(moves, better)
    both_claim = (low >= codes.FIRST_CLAIM) & (high < codes.FIRST_REROLL)
    is_same_card = codes.slot_of(moves) == codes.slot_of(better)  # type: ignore[arg-type]
    tests = high >= codes.FIRST_HELP, low >= codes.FIRST_REROLL, both_claim & is_same_card, both_claim
    return np.select(tests, (HELP_CARDS, WHICH_DICE, BONUS, WHICH_CARD), CLAIM_OR_REROLL)


def circumstances(rows: np.ndarray, rules: Record) -> list[np.ndarray]:
    is_near_target = rows["scores"].max(axis=1, initial=0) >= _LAST_SHARE * rules["target"]
    is_near_cut = rows["round"] > rules["max_rounds"] - _LAST_ROUNDS
    return [is_near_target | is_near_cut | (rows["pile_size"] < _LAST_ROUNDS * rules["seats"])]


def contrasts(view: View, move: int, better: int) -> list[str]:
    if codes.is_claim(move) and codes.is_claim(better):
        return [_between_claims(view, move, better)]
    if codes.is_reroll(move) and codes.is_reroll(better):
        return _between_rerolls(view, move, better)
    if codes.is_help(move) and codes.is_help(better):
        is_same_card = codes.help_number(move) == codes.help_number(better)
        return [
            f"You play {'the right help card on the wrong die' if is_same_card else 'the wrong help card'}."
        ]
    return [f"You {_action(move)} where it is better to {_action(better)}."]


def _action(move: int) -> str:
    if codes.is_claim(move):
        return "claim a card"
    return "play a help card" if codes.is_help(move) else "reroll" if codes.is_reroll(move) else "pass"


def _between_claims(view: View, move: int, better: int) -> str:
    own, other = _card(view, move), _card(view, better)
    if own == other:
        bonuses = ["a help card" if codes.takes_help(each) else "the bonus points" for each in (move, better)]
        return "You take {} where it is better to take {}.".format(*bonuses)
    if own.points < other.points:
        return "You claim a card where one with more points is better."
    if own.rolls.bit_count() < other.rolls.bit_count():
        return "You leave an easy card to the next player, where it is better to claim that one."
    return "You claim a card where another, with no more points, is better."


def _card(view: View, move: int) -> Card:
    return next(card for card in view.display if card.slot == codes.slot_of(move))


def _between_rerolls(view: View, move: int, better: int) -> list[str]:
    own, other = (_DICE[len(codes.positions_of(each))] for each in (move, better))
    found = [
        f"You reroll {own} where it is better to reroll {other}."
        if own != other
        else "You keep the wrong dice."
    ]
    if reroll_value(view, move) < reroll_value(view, better):
        found.append("You choose a reroll with a lower reroll_value where one with a higher is better.")
    return found


def _most_points(view: View, dice: Sequence[int]) -> int:
    return max((card.points for card in view.display if codes.meets(dice, card)), default=0)


def _is_help_sure(view: View) -> bool:
    helped = (codes.dice_after(view.dice, move) for move in view.legal if codes.is_help(move))
    return any(_most_points(view, dice) > _most_points(view, view.dice) for dice in helped)


CLUES: dict[tuple[str, str], Callable[[View], bool]] = {
    ("you hold a help card", "you hold no help card"): lambda view: bool(view.help_cards),
    ("you hold two or more help cards", "you hold one help card at most"): lambda view: (
        len(view.help_cards) >= 2
    ),
    ("you hold three or more help cards", "you hold two help cards at most"): lambda view: (
        len(view.help_cards) >= 3
    ),
    ("a help card is sure to bring more points", "no help card is sure to bring more points"): _is_help_sure,
    ("you can still reroll", "your reroll is gone"): lambda view: view.can_reroll,
    ("the dice meet a card", "the dice meet no card"): lambda view: _most_points(view, view.dice) > 0,
    ("someone has three quarters of the target", "nobody has three quarters of the target"): lambda view: (
        max(view.scores) >= _LAST_SHARE * view.rules.target
    ),
    ("you have the most points", "you are behind"): lambda view: view.scores[0] == max(view.scores),
}
