"""Sets of small numbers as the bits of an integer. `intrinsics` gives the first two one instruction each."""

from sim.engine.compilable import compilable, memoised
from sim.engine.sequence import Items, sequence


def count(bits: int) -> int:
    return int(bits).bit_count()


def lowest(bits: int) -> int:
    """The smallest member of a set that is not empty."""
    return int(bits & -bits).bit_length() - 1


@compilable
def natural(number: int) -> int:
    """A small number that is not negative. Saying so spares each use as an index the test for that."""
    return number & 0x7FFFFFFF


@compilable
def has(bits: int, member: int) -> bool:
    return (bits >> member) & 1 == 1


@compilable
def nth(bits: int, index: int) -> int:
    """The member at `index`, counting from the smallest."""
    # Unrolled for small sets, where a mispredicted loop would cost more than the rest of a move.
    bits &= bits - (index > 0)
    bits &= bits - (index > 1)
    bits &= bits - (index > 2)
    while index > 3:
        bits &= bits - 1
        index -= 1
    return lowest(bits)


@memoised
def members(bits: int) -> Items[int]:
    return sequence(nth, bits, count(bits))
