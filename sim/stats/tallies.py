"""Reads the balance lab's tallies, for one bot or for all, as estimates that can be compared."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import polars as pl

from sim.engine.tallies.table_tally import ALL
from sim.phrases import with_margin
from sim.stats import estimates


class Reading(NamedTuple):
    value: float
    low: float | None  # None where the sample cannot say
    high: float | None
    occasions: int
    deals: int

    @classmethod
    def of(cls, row: dict[str, Any]) -> Self:
        return cls(*(row[name] for name in estimates.ESTIMATE))

    def text(self, digits: int = 1, scale: float = 1) -> str:
        return with_margin(self.value, self.low, self.high, digits, scale)

    @property
    def percent(self) -> str:
        return self.text(1, 100)

    def is_beyond(self, low: float, high: float) -> bool:
        """Whether the whole interval lies below `low` or above `high`."""
        return (self.high is not None and self.high < low) or (self.low is not None and self.low > high)

    def times(self, factor: float) -> Self:
        ends = [None if end is None else end * factor for end in (self.low, self.high)]
        low, high = ends if factor >= 0 else ends[::-1]
        return self._replace(value=self.value * factor, low=low, high=high)

    def less(self, other: "Reading") -> Self:
        """The margins add up, which holds however the two depend on each other."""
        low = None if self.low is None or other.high is None else self.low - other.high
        high = None if self.high is None or other.low is None else self.high - other.low
        return self._replace(value=self.value - other.value, low=low, high=high)

    def over(self, other: "Reading") -> Self:
        """Of two amounts that are not negative, `other` above zero. As cautious as `less`."""
        low = self.low / other.high if self.low is not None and other.high else None
        high = self.high / other.low if self.high is not None and other.low and other.low > 0 else None
        return self._replace(value=self.value / other.value, low=low, high=high)

    def inverse(self) -> Self:
        return self._replace(value=1.0, low=1.0, high=1.0).over(self)


@dataclass(frozen=True)
class Tallies:
    counts: pl.DataFrame
    who: int = ALL
    z: float = estimates.Z95

    def of(self, who: int) -> Self:
        return replace(self, who=who)

    def cells(self, *measures: str) -> pl.DataFrame:
        return self.counts.filter(pl.col("a") == self.who, pl.col("measure").is_in(measures))

    def means(self, measure: str, unit: float = 1) -> dict[int, Reading]:
        return _by_b(estimates.means(self.cells(measure), unit, self.z))

    def shares(self, measure: str, unit: float = 1) -> dict[int, Reading]:
        return _by_b(estimates.shares(self.cells(measure), unit, self.z))

    def histogram(self, measure: str, whole: str) -> dict[int, Reading]:
        return _by_b(estimates.shares(estimates.parts(self.cells(measure, whole), measure, whole), 1, self.z))

    def mean(self, measure: str) -> Reading | None:
        return self.means(measure).get(0)

    def share(self, measure: str) -> Reading | None:
        return self.shares(measure).get(0)


def _by_b(found: pl.DataFrame) -> dict[int, Reading]:
    return {row["b"]: Reading.of(row) for row in found.sort("b").to_dicts()}
