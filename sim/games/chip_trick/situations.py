"""The kinds of decision in 12 Chip Trick, for a diagnosis."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.engine.game import Record
from sim.games.chip_trick import chips
from sim.games.chip_trick.view import View

KINDS = ("leading", "following", "banking", "taking into the hand", "the round's last take")
LEADING, FOLLOWING, BANKING, TAKING, LAST_TAKE = range(len(KINDS))
CIRCUMSTANCES = (
    ("early in a round (its first three tricks)", "late in a round (after its third trick)"),
    ("when you are over the limit", "when you are within the limit"),
)
_EARLY_TRICKS = 3
_TOTALS = np.array([chips.total(values) for values in range(1 << 13)])


def kinds(rows: np.ndarray, moves: np.ndarray, better: np.ndarray) -> np.ndarray:
    of_winner = np.arange(len(rows)), rows["winner"]
    ends_round = rows["reds"][of_winner] + rows["blues"][of_winner] == 0
    playing = np.where(rows["table"] == 0, LEADING, FOLLOWING)
    taking = np.where(ends_round, LAST_TAKE, np.where(rows["winner"] == rows["seat"], BANKING, TAKING))
    return np.where(rows["taking"], taking, playing)


def circumstances(rows: np.ndarray, rules: Record) -> list[np.ndarray]:
    """A taker counts as over the limit if even the lowest chip that it may take leaves it so."""
    total = _totals(rows["hand"]) + _totals(rows["banked"][np.arange(len(rows)), rows["seat"]])
    lowest = _TOTALS[rows["legal"] & -rows["legal"]]
    is_early = rows["events"] < _EARLY_TRICKS * 2 * rules["seats"]
    return [is_early, total + np.where(rows["taking"], lowest, 0) > rules["limit"]]


def _totals(sets: Any) -> np.ndarray:
    return _TOTALS[chips.values(sets)] + _TOTALS[chips.seconds(sets)]


def contrasts(view: View, move: int, better: int) -> list[str]:
    verb = "take" if view.taking else "play" if view.table else "lead"
    ways = (_by_total, _by_rank) if view.taking else (_by_trick, _by_colour, _by_rank)
    pairs = [(way(view, move), way(view, better)) for way in ways]
    pairs.append(("a higher chip", "a lower one") if move > better else ("a lower chip", "a higher one"))
    return [f"You {verb} {own} where {other} is better." for own, other in pairs if own != other]


def _by_total(view: View, chip: int) -> str:
    is_over = sum(view.hand) + sum(view.banked[0]) + chip > view.rules.limit
    return "a chip that puts you over the limit" if is_over else "a chip that keeps you within the limit"


def _by_trick(view: View, chip: int) -> str:
    if not view.table:
        return ""
    return "a chip that beats the table" if chip > max(view.table) else "a chip that does not beat the table"


def _by_colour(view: View, chip: int) -> str:
    return "a red chip" if chips.is_red(chip) else f"a {'low' if chip < 4 else 'high'} blue chip"


def _by_rank(view: View, chip: int) -> str:
    colours = {"red " if chips.is_red(each) else "blue " for each in view.legal}
    noun = f"{colours.pop() if len(colours) == 1 else ''}chip"
    ends = {view.legal[0]: f"the lowest {noun}", view.legal[-1]: f"the highest {noun}"}
    return ends.get(chip, f"a middle {noun}")


def _holds(view: View, values: range) -> bool:
    return any(chip in values for chip in view.hand)


def _are_reds_banked(view: View) -> bool:
    return not any(view.reds) and not any(map(chips.is_red, view.table))


def _are_others_bust(view: View) -> bool:
    shown = (sum(view.banked[seat]) + sum(view.known[seat]) for seat in range(1, len(view.tiles)))
    return all(total > view.rules.limit for total in shown)


CLUES: dict[tuple[str, str], Callable[[View], bool]] = {
    ("you have banked a chip", "you have banked nothing"): lambda view: bool(view.banked[0]),
    ("you have banked two or more chips", "you have banked one chip at most"): lambda view: (
        len(view.banked[0]) >= 2
    ),
    ("another seat has banked three chips or more", "no other seat has banked three chips"): lambda view: (
        max(map(len, view.banked[1:])) >= 3
    ),
    ("your hand and bank exceed the limit", "your hand and bank are within the limit"): lambda view: (
        sum(view.hand) + sum(view.banked[0]) > view.rules.limit
    ),
    (
        "the next seat won the trick or is winning it",
        "the next seat is not the trick's winner",
    ): lambda view: view.winner == 1,
    ("the next seat led the trick", "the next seat did not lead the trick"): lambda view: view.leader == 1,
    ("you hold a low blue chip", "you hold no low blue chip"): lambda view: _holds(view, range(1, 4)),
    ("you hold a red chip", "you hold no red chip"): lambda view: _holds(view, range(4, 10)),
    ("you hold a high blue chip", "you hold no high blue chip"): lambda view: _holds(view, range(10, 13)),
    ("a high blue chip is on the table", "no high blue chip is on the table"): lambda view: (
        max(view.table, default=0) >= 10
    ),
    ("a low blue chip is on the table", "no low blue chip is on the table"): lambda view: (
        min(view.table, default=4) < 4
    ),
    ("all red chips are banked", "a red chip is still in play"): _are_reds_banked,
    ("all other seats are known to be over the limit", "another seat may be within it"): _are_others_bust,
}
