"""Sorting that keeps equal items in their order, as Python's does and numba's does not."""

from typing import Any

from sim.engine.jit.translate.typed.kinds import native


@native
def in_order(items: list[Any], keys: list[Any], reverse: bool) -> list[Any]:
    """A merge sort of the items' places, which moves them between the two halves of `places`."""
    count = len(items)
    places = [0] * (2 * count)
    for place in range(count):
        places[place] = place
    source, target, width = 0, count, 1
    while width < count:
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for place in range(start, end):
                takes_right = left == middle
                if not takes_right and right < end:
                    earlier, later = keys[places[source + left]], keys[places[source + right]]
                    takes_right = earlier < later if reverse else later < earlier
                places[target + place] = places[source + (right if takes_right else left)]
                left, right = (left, right + 1) if takes_right else (left + 1, right)
        source, target, width = target, source, 2 * width
    ordered = items.copy()
    for place in range(count):
        ordered[place] = items[places[source + place]]
    return ordered
