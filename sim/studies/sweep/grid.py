"""Which of a sweep's variants are compared: those that differ in only one thing."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.errors import unknown
from sim.store.sweeps import Variant

# Up to this many values of one thing, all are paired with each other, so that any can be the baseline.
_MOST_FULLY_PAIRED = 5


def differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    return [name for name, value in one.items() if value != other[name]]


def values_of(variants: Sequence[Variant], name: str) -> list[Any]:
    found = [variant.values[name] for variant in variants]
    return [value for place, value in enumerate(found) if value not in found[:place]]


def references(variants: Sequence[Variant], variant: int, baseline: int) -> list[int]:
    """For each thing in which it differs from the baseline, the variant that has only that put back."""
    grid = [each.values for each in variants]
    own, usual = grid[variant], grid[baseline]
    found = [grid.index(own | {name: usual[name]}) for name in differing(own, usual)]
    if variant != baseline and not found:  # a value was listed twice
        return [baseline]
    return found


def partners(variants: Sequence[Variant], variant: int) -> list[int]:
    """The earlier variants that it is paired with when it is finished. The first is always among them."""
    found = {0, *references(variants, variant, 0)}
    for earlier in range(variant):
        names = differing(variants[variant].values, variants[earlier].values)
        if len(names) == 1 and len(values_of(variants, names[0])) <= _MOST_FULLY_PAIRED:
            found.add(earlier)
    return sorted(found)


def baseline_named(variants: Sequence[Variant], text: str) -> int:
    """By its label, or by some of its values, as in `limit=24`. The others are then the first ones."""
    labels = [variant.label for variant in variants]
    if text in labels:
        return labels.index(text)
    wanted = {part.replace(" ", "").lower() for part in text.split(",")}
    for place, variant in enumerate(variants):
        if wanted <= {f"{name}={value}".replace(" ", "").lower() for name, value in variant.values.items()}:
            return place
    raise unknown("baseline", text[:120], labels)
