"""A measured number, with its interval and its sample."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class Estimate(NamedTuple):
    value: float  # NaN where nothing was measured
    low: float | None = None  # None where the sample cannot say
    high: float | None = None
    occasions: int = 0
    deals: int = 0

    @classmethod
    def of(cls, row: Mapping[str, Any], name: str = "") -> Self:
        """From the columns `value`, `low` and `high`, or from `NAME`, `NAME_low` and `NAME_high`."""
        columns = (name, f"{name}_low", f"{name}_high") if name else ("value", "low", "high")
        value, low, high = (row[column] for column in columns)
        occasions, deals = row.get("games" if name else "count") or 0, row.get("deals") or 0
        return cls(math.nan if value is None else value, low, high, round(occasions), deals)

    def as_columns(self, name: str) -> dict[str, float | None]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def is_above(self, limit: float) -> bool:
        """With its whole interval."""
        return self.low is not None and self.low > limit

    def is_beyond(self, low: float, high: float) -> bool:
        """Whether the whole interval lies below `low` or above `high`."""
        return (self.high is not None and self.high < low) or self.is_above(high)

    def times(self, factor: float) -> Self:
        ends = [None if end is None else end * factor for end in (self.low, self.high)]
        low, high = ends if factor >= 0 else ends[::-1]
        return self._replace(value=self.value * factor, low=low, high=high)

    def size(self) -> Self:
        """Turned round, if its value is negative."""
        return self.times(-1) if self.value < 0 else self

    def within(self, least: float, most: float = math.inf) -> Self:
        low, high = (None if end is None else min(max(end, least), most) for end in (self.low, self.high))
        return self._replace(value=min(max(self.value, least), most), low=low, high=high)

    def less(self, other: "Estimate") -> Self:
        """The margins add up, which holds however the two depend on each other."""
        low = None if self.low is None or other.high is None else self.low - other.high
        high = None if self.high is None or other.low is None else self.high - other.low
        return self._replace(value=self.value - other.value, low=low, high=high)

    def over(self, other: "Estimate") -> Self:
        """Of two amounts that are not negative, `other` above zero. As cautious as `less`."""
        low = self.low / other.high if self.low is not None and other.high else None
        high = self.high / other.low if self.high is not None and other.low and other.low > 0 else None
        return self._replace(value=self.value / other.value, low=low, high=high)

    def inverse(self) -> Self:
        return self._replace(value=1.0, low=1.0, high=1.0).over(self)
