"""The parameters that are tuned. The search sees each one's range as the places from 0 to 1."""

import math
from typing import NamedTuple

from sim.parameters import Parameters, Value, Values

_NEAR_AN_END = 0.03  # of the range


class Range(NamedTuple):
    name: str
    start: Value  # as the bot was named. It may lie outside the range
    low: Value
    high: Value

    @property
    def _is_continuous(self) -> bool:
        return isinstance(self.low, float)

    def place_of(self, value: Value) -> float:
        """Each whole number has an equal part of the range."""
        if self._is_continuous:
            place = (value - self.low) / (self.high - self.low)
        else:
            place = (value - self.low + 0.5) / (self.high - self.low + 1)
        return min(max(place, 0.0), 1.0)

    def value_at(self, place: float) -> Value:
        if self._is_continuous:
            return self._clipped(self.low + float(place) * (self.high - self.low))
        return self._clipped(self.low + math.floor(place * (self.high - self.low + 1)))

    def rounded_at(self, place: float, doubt: float) -> Value:
        """To a hundredth of the range, or finer where the search's `doubt` of the place is smaller."""
        value = self.value_at(place)
        if not self._is_continuous or value in (self.low, self.high):
            return value
        step = math.log10(self.high - self.low) + math.log10(min(max(doubt / 5, 1e-9), 0.01))
        return self._clipped(round(value, -math.floor(step)) + 0.0)  # the sum turns -0.0 into 0.0

    def end_near(self, value: Value) -> Value | None:
        """The end at which the value lies, if the range could be widened there."""
        if isinstance(value, bool):
            return None
        margin = _NEAR_AN_END * (self.high - self.low)
        return next((end for end in (self.low, self.high) if abs(value - end) <= margin), None)

    def _clipped(self, value: Value) -> Value:
        return type(self.low)(min(max(value, self.low), self.high))


def ranges_of(parameters: Parameters, values: Values) -> list[Range]:
    """`values` are those that were set where the bot was named."""
    return [
        Range(name, values.get(name, each.default), each.low, each.high)
        for name, each in parameters.items()
        if each.low is not None and each.high is not None
    ]
