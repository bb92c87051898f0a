"""The moves of 216: what their codes mean, and what they make of the dice."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.engine import bits
from sim.engine.compilable import compilable, memoised
from sim.engine.sequence import Items
from sim.games.dice216.dice import Dice, ascending, roll_number


class Card(NamedTuple):
    """An objective."""

    points: int
    kind: str
    faces: Items[int]  # empty for the kind `rolls`
    total: int  # 0 where the kind has none
    slot: int  # its place in the display; -1 in the pile
    number: int  # its place in the deck's list, which says nothing about the order of the pile
    rolls: int  # for `meets`: a bit for each ascending roll that meets it

    def __repr__(self) -> str:
        given = {"faces": self.faces, "total": self.total}
        details = "".join(f", {name}={value}" for name, value in given.items() if value)
        slot = f", slot={self.slot}" if self.slot >= 0 else ""
        return f"Card({self.kind!r}{details}, points={self.points}{slot})"


class HelpCard(NamedTuple):
    kind: str
    value: int  # 0 where the kind has none
    number: int  # from 0 to 12; equal cards have equal numbers

    def __repr__(self) -> str:
        return f"HelpCard({self.kind!r}, {self.value})" if self.value else f"HelpCard({self.kind!r})"


HELP_KINDS = ("add",) * 4 + ("set",) * 6 + ("flip", "reroll_one", "reroll_all")
HELP_VALUES = (1, -1, 2, -2, 1, 2, 3, 4, 5, 6, 0, 0, 0)
HELP_CARDS = len(HELP_KINDS)
FIRST_SET, FLIP, REROLL_ONE, REROLL_ALL = 4, 10, 11, 12

MOST_SLOTS = 8
PASS = 0
FIRST_CLAIM = 1
FIRST_CLAIM_FOR_HELP = FIRST_CLAIM + MOST_SLOTS
FIRST_REROLL = FIRST_CLAIM_FOR_HELP + MOST_SLOTS  # then one code for each set of dice
FIRST_HELP = FIRST_REROLL + 7  # then three codes a card, one for each die
MOVES = FIRST_HELP + 3 * REROLL_ALL + 1
ALL_DICE = 0b111


@memoised
def help_card(number: int) -> HelpCard:
    return HelpCard(HELP_KINDS[number], HELP_VALUES[number], number)


@compilable
def meets(dice: Sequence[int], card: Card) -> bool:
    """Whether three dice, in any order, meet an objective. Dice that are yet to be rolled (0) meet none."""
    roll = ascending(dice[0], dice[1], dice[2])
    return roll[0] > 0 and bits.has(card.rolls, roll_number(roll))


@compilable
def claim(card: Card) -> int:
    """Claim a displayed card. A perfect claim also scores the bonus points."""
    return FIRST_CLAIM + card.slot if card.slot >= 0 else -1


@compilable
def claim_for_help(card: Card) -> int:
    """Make a perfect claim, and take a help card in place of the bonus points."""
    return FIRST_CLAIM_FOR_HELP + card.slot if card.slot >= 0 else -1


@compilable
def reroll(positions: Sequence[int]) -> int:
    """The free reroll of the dice at these positions in `view.dice`: `reroll((0, 1))` keeps the highest."""
    chosen = 0
    for position in positions:
        if not 0 <= position <= 2:
            raise ValueError("reroll() takes positions in view.dice (0, 1 or 2), not faces")
        chosen |= 1 << position
    if not chosen:
        raise ValueError("reroll() needs at least one position")
    return FIRST_REROLL + chosen - 1


@compilable
def play_help(card: HelpCard, position: int) -> int:
    """Play a help card on the die at `position`, which `reroll_all` ignores."""
    if not 0 <= position <= 2:
        raise ValueError("play_help() takes a position in view.dice (0, 1 or 2), not a face")
    return FIRST_HELP + 3 * card.number + (0 if card.number == REROLL_ALL else position)


@compilable
def is_claim(move: int) -> bool:
    return FIRST_CLAIM <= move < FIRST_REROLL


@compilable
def takes_help(move: int) -> bool:
    """Whether a move is a perfect claim that takes a help card."""
    return FIRST_CLAIM_FOR_HELP <= move < FIRST_REROLL


@compilable
def is_reroll(move: int) -> bool:
    """Whether a move is the free reroll."""
    return FIRST_REROLL <= move < FIRST_HELP


@compilable
def is_help(move: int) -> bool:
    """Whether a move plays a help card."""
    return move >= FIRST_HELP


@compilable
def slot_of(move: int) -> int:
    """The slot that a claim takes from."""
    return (move - FIRST_CLAIM) % MOST_SLOTS


@compilable
def help_number(move: int) -> int:
    return (move - FIRST_HELP) // 3


@compilable
def help_card_of(move: int) -> HelpCard:
    """The help card that a move plays."""
    if not FIRST_HELP <= move < MOVES:
        raise ValueError("help_card_of() needs a move that plays a help card: ask is_help() first")
    return help_card(help_number(move))


@compilable
def touched(move: int) -> int:
    """A bit for each die that a move rerolls or turns."""
    if is_help(move):
        return ALL_DICE if help_number(move) == REROLL_ALL else 1 << (move - FIRST_HELP) % 3
    return move - FIRST_REROLL + 1 if is_reroll(move) else 0


@compilable
def positions_of(move: int) -> Items[int]:
    """The positions of the dice that a move rerolls or turns."""
    return bits.members(touched(move))


@compilable
def face_after(face: int, position: int, move: int) -> int:
    """0 for a die that the move rolls."""
    if not bits.has(touched(move), position):
        return face
    number = help_number(move)
    if is_reroll(move) or number > FLIP:
        return 0
    if number == FLIP:
        return 7 - face
    return HELP_VALUES[number] if number >= FIRST_SET else (face + 5 + HELP_VALUES[number]) % 6 + 1


@compilable
def dice_after(dice: Sequence[int], move: int) -> Dice:
    """What a move makes of the dice, ascending, with 0 for each die that it rolls."""
    return ascending(face_after(dice[0], 0, move), face_after(dice[1], 1, move), face_after(dice[2], 2, move))


def describe(move: int) -> str:
    """A move in words, for printing."""
    positions = " and ".join(("lowest", "middle", "highest")[position] for position in positions_of(move))
    dice = "all dice" if touched(move) == ALL_DICE else f"the {positions} die"
    if is_help(move):
        return f"play {help_name(help_card_of(move))} on {dice}"
    if is_claim(move):
        return f"claim slot {slot_of(move)}" + (" for a help card" if takes_help(move) else "")
    return f"reroll {dice}" if is_reroll(move) else "pass"


def help_name(card: HelpCard) -> str:
    if card.kind == "add":
        return f"add {card.value:+d}"
    return f"set to {card.value}" if card.kind == "set" else card.kind.replace("_", " ")
