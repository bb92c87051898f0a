"""What a user can ask of a sweep."""

import csv
import math
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.errors import InvalidOptionError, Option
from sim.tournament.requests import DEFAULT_GAMES, Games, RunRequest, option

PLAYERS = "players"
MOST_VARIANTS = 64
# Nobody writes a value as 000, so the comma in 1,000 separates no values.
_THOUSANDS = re.compile(r"(?<![\w./-])[1-9]\d{0,2}(,0\d\d)+(?![\w.])")


def _parse_vary(vary: object) -> object:
    """The values come in a list, or in one text with commas."""
    if not isinstance(vary, Mapping):
        return vary
    return {name: _values(name, values) for name, values in vary.items()}


def _values(name: str, given: object) -> list[Any]:
    if isinstance(given, set | frozenset):
        raise InvalidOptionError(
            Option("vary"), f" gives {name} a set, which has no first value. Give a list."
        )
    if not isinstance(given, str):
        return list(given) if isinstance(given, Iterable) else [given]
    given = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), given)
    try:  # double quotes keep a comma in a file's name
        values = [value.strip() for value in next(csv.reader([given], skipinitialspace=True))]
    except csv.Error:
        values = [""]
    if not all(values):
        fix = "Separate the values with single commas."
        raise InvalidOptionError(Option("vary"), f" {name} cannot be {given[:80]!r}. {fix}")
    return values


class SweepRequest(RunRequest):
    """A sweep shows what another rule, deck or table size changes."""

    vary: Annotated[dict[str, list[Any]], BeforeValidator(_parse_vary)] = option(
        "pairs",
        "NAME=V1,V2",
        "A rule, `players` or a bot's parameter, and its values. The others are compared with the first. "
        f"Repeat it to make a grid of up to {MOST_VARIANTS} variants.",
    )
    games: Games = option(
        "count", "N", "For each variant, as 50000, 1e6 or 1M.", DEFAULT_GAMES, label="Games for each variant"
    )

    @property
    def runs(self) -> int:
        return math.prod(map(len, self.vary.values()))
