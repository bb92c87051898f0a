"""A set of chips as one integer: bit v for a chip of value v, and bit 16 + v for a second one."""

from typing import TypeAlias

from sim.engine import bits
from sim.engine.compilable import compilable, memoised
from sim.engine.sequence import Items, sequence

Chips: TypeAlias = int

_SECOND = 16
_FIRSTS = (1 << _SECOND) - 1
RED: Chips = sum(1 << value for value in (4, 5, 6, 7, 8, 9))
BLUE: Chips = sum(1 << value for value in (1, 2, 3, 10, 11, 12))
_FOURTH_SEAT: Chips = sum(1 << (_SECOND + value) for value in (3, 4, 9, 10))


@compilable
def is_red(chip: int) -> bool:
    """Chips 4 to 9 are red; the others are blue."""
    return bits.has(RED, chip)


@compilable
def box(seats: int) -> Chips:
    return RED | BLUE | (_FOURTH_SEAT if seats == 4 else 0)


@compilable
def with_chip(chips: Chips, chip: int) -> Chips:
    bit = 1 << chip
    return chips | bit | (chips & bit) << _SECOND


@compilable
def without_chip(chips: Chips, chip: int) -> Chips:
    """One chip of that value fewer, if there is one."""
    bit = 1 << chip
    second = chips & bit << _SECOND
    return chips & ~(second if second else bit)


@compilable
def without(chips: Chips, others: Chips) -> Chips:
    """`others` are among `chips`."""
    left_of_pairs = (chips >> _SECOND) & ~(others >> _SECOND)
    return (chips & ~others & _FIRSTS) | left_of_pairs | (left_of_pairs & ~others) << _SECOND


@compilable
def values(chips: Chips) -> int:
    """Two chips of one value are one move."""
    return chips & _FIRSTS


def seconds(chips: Chips) -> int:
    """The values of which it holds two."""
    return chips >> _SECOND


@compilable
def reds(chips: Chips) -> Chips:
    return chips & (RED | RED << _SECOND)


@compilable
def blues(chips: Chips) -> Chips:
    return chips & (BLUE | BLUE << _SECOND)


@compilable
def any_chip(chips: Chips, index: int) -> int:
    """One chip for each index, in no useful order."""
    return bits.nth(chips, index) % _SECOND


@compilable
def total(chips: Chips) -> int:
    added = 0
    while chips:
        added += bits.lowest(chips) % _SECOND
        chips &= chips - 1
    return added


@compilable
def _nth_lowest(chips: Chips, index: int) -> int:
    if chips <= _FIRSTS:
        return bits.nth(chips, index)
    for _ in range(index):
        chips = without_chip(chips, bits.lowest(chips))
    return bits.lowest(chips)


@memoised
def ascending(chips: Chips) -> Items[int]:
    return sequence(_nth_lowest, chips + 0, bits.count(chips))


# A line of chips keeps its order: four bits a chip, the first in the lowest.
Line: TypeAlias = int


@compilable
def in_line(line: Line, index: int) -> int:
    return (line >> 4 * index) & 15


@compilable
def appended(line: Line, length: int, chip: int) -> Line:
    return line | chip << 4 * length


@compilable
def without_first(line: Line) -> Line:
    return line >> 4


@memoised
def lined_up(line: Line, length: int) -> Items[int]:
    return sequence(in_line, line + 0, length)
