"""The pieces that sentences are made of: counts, lists, estimates, and verbs that agree with a name."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sim.estimate import Estimate

_THIRD_PERSON = {"are": "is", "have": "has", "pass": "passes"}


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def games_on_deals(games: int, deals: int) -> str:
    return f"{counted(games, 'game')} on {counted(deals, 'deal')}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """Such as "a, b and c", or with `most=2`, "a, b and 1 more"."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def assigned(values: Mapping[str, object]) -> list[str]:
    """Each as "target=150"."""
    return [f"{name}={value}" for name, value in values.items()]


class _You(str):
    """A type of its own, so that a bot called "you" is not taken for the reader."""


YOU = _You("you")  # among the names of a game's seats, the person who is playing


def third_person(verb: str) -> str:
    return _THIRD_PERSON.get(verb, f"{verb}s")


def subject(*names: str) -> str:
    """The names at the start of a sentence. A bot's name never gains a capital."""
    return listed(["You", *names[1:]] if names and names[0] is YOU else names)


def does(name: str, verb: str) -> str:
    """The start of a sentence: "You have", or "ann has"."""
    return f"{subject(name)} {verb if name is YOU else third_person(verb)}"


@dataclass(frozen=True)
class Quantity:
    """An estimate, and how to write it: "12.3 ± 0.4%", or "0.1% (0.0 to 0.9)"."""

    estimate: Estimate
    digits: int = 0
    unit: str = ""
    is_signed: bool = False
    as_range: bool = False  # also where the interval is about symmetric

    def __str__(self) -> str:
        return " ".join(filter(None, self.value_and_interval()))

    def value_and_interval(self) -> tuple[str, str]:
        value, low, high = self.estimate[:3]
        if math.isnan(value):
            return "-", ""
        digits, sign = self._digits(), "+" if self.is_signed and value > 0 else ""
        written = f"{sign}{value:z.{digits}f}"
        if low is None or high is None:
            bound = "no interval" if low is None else f"at least {low:z.{digits}f}"
            return written + self.unit, f"({bound})" if high is None else f"(at most {high:z.{digits}f})"
        narrow, wide = sorted((high - value, value - low))
        # A margin as wide as the longer side must not seem to reach zero where the interval does not.
        if self.as_range or narrow < wide / 2 or (low * high > 0 and wide >= abs(value)):
            return written + self.unit, f"({low:z.{digits}f} to {high:z.{digits}f})"
        return written, f"± {wide:.{digits}f}{self.unit}"

    def _digits(self) -> int:
        """More, where rounding would make the margin read as zero, or the interval seem to reach zero."""
        (value, low, high, *_), digits = self.estimate, self.digits
        if low is not None and high is not None:
            margin = max(high - value, value - low)
            while digits < 6 and round(margin, digits) in (0, round(value, digits) if low > 0 else 0):
                digits += 1
        return digits


def number(estimate: Estimate | None, digits: int = 0, unit: str = "") -> Quantity:
    return Quantity(estimate or Estimate(math.nan), digits, unit)


def percent(share: Estimate | None, unit: str = "%") -> Quantity:
    """A margin would mislead where a share's interval is lopsided, or would seem to pass 100%."""
    written = number(share and share.times(100), 1, unit)
    if not share or share.low is None or share.high is None or not 0 <= share.low <= share.high <= 1:
        return written
    narrow, wide = sorted((share.high - share.value, share.value - share.low))
    return replace(written, as_range=wide > 1.5 * narrow or share.value + wide > 1)


def percentage_points(difference: Estimate | None) -> Quantity:
    return percent(difference, " percentage points")


@dataclass(frozen=True)
class Verdict:
    """The answer to a question. The headline and the detail are sentences without their last full stop."""

    headline: str
    detail: str = ""
    sample: str = ""

    def __str__(self) -> str:
        said = ". ".join(filter(None, [self.headline, self.detail]))
        return f"{said} ({self.sample})." if self.sample else f"{said}."
