"""Seats, as the rules and the views count them."""

from typing import Any

from sim.engine.compilable import compilable
from sim.engine.sequence import Items, sequence


@compilable
def clockwise(seat: int, steps: int, seats: int) -> int:
    """`steps` is below `seats`. A remainder would cost a division."""
    return seat + steps - seats if seat + steps >= seats else seat + steps


@compilable
def seen_from(own: int, other: int, seats: int) -> int:
    """Where `other` stands in a per-seat field of `own`'s view."""
    return other - own + seats if other < own else other - own


@compilable
def house_seen_from(own: int, players: int, seats: int) -> int | None:
    return players - own if seats > players else None


@compilable
def _number_of_seat(source: tuple[Any, int, int], index: int) -> int:
    numbers, seat, seats = source
    return numbers[clockwise(seat, index, seats)] + 0  # adding widens a compiled 8-bit number


@compilable
def per_seat(numbers: Any, seat: int, seats: int) -> Items[int]:
    """A number for each seat, starting with `seat` and going clockwise."""
    return sequence(_number_of_seat, (numbers, seat, seats), seats)
