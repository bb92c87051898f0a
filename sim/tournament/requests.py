"""What a user can ask for. Each option is declared here once, for commands, Python and the service alike.

A study's own options are in the `request.py` of its folder. These modules import little, since every command
loads them all.
"""

import csv
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, ValidationInfo
from pydantic.fields import FieldInfo

from sim.errors import InvalidOptionError, Option
from sim.games import game_names
from sim.players.limits import MOVE_TIME

DEFAULT_GAMES = 100_000
MOST_GAMES = 10**11
HOW_TO_NAME_A_BOT = "NAME, NAME@VERSION, PATH or PATH:FUNCTION. Add +PARAMETER=VALUE to set a parameter."
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
# Nobody writes a value as 000, so the comma in 1,000 separates no values. Nor does a comma without a space,
# where the others have one.
_THOUSANDS = re.compile(r"(?<![\w./-])[1-9]\d{0,2}(,0\d\d)+(?![\w.])")
_THOUSANDS_AMONG_SPACES = re.compile(r"(?<![\w./,-])[1-9]\d{0,2}(,\d{3})+(?![\w.])")

# How a value is typed. An argument has no flag; a list repeats its flag, and so do NAME=VALUE pairs.
Entry = Literal["argument", "arguments", "text", "count", "integer", "number", "switch", "list", "pairs"]


def option(
    entry: Entry, placeholder: str, explanation: str, default: Any = ..., *, label: str | None = None
) -> Any:
    """An option with a `label` is also on the service's Launch page, so it must never name a file."""
    extra: dict[str, Any] = {"entry": entry, "placeholder": placeholder}
    return Field(default, description=explanation, title=label, json_schema_extra=extra)


def entry_of(field: FieldInfo) -> tuple[Entry, str]:
    """How an option is typed, and what stands for its value in the help."""
    extra: Any = field.json_schema_extra
    return extra["entry"], extra["placeholder"]


def parse_games(games: object, field: str = "games") -> int:
    """As 1000000, 1_000_000, 1e6 or 1M, or with any country's mark between the thousands."""
    text = str(games).strip().lower()
    if grouped := re.fullmatch(r"[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*", text):  # noqa: RUF001
        text = text.replace(grouped[1], "")
    number = text.rstrip("kmbg")
    try:
        count = Decimal(number) * _SUFFIXES[text[len(number) :]]
        if 1 <= count <= MOST_GAMES and count == int(count):
            return int(count)
    except (ArithmeticError, KeyError):
        pass
    fix = "Give a whole number from 1 to 100B, such as 50000 or 1M."
    raise InvalidOptionError(Option(field), f" cannot be {str(games)[:40]!r}. {fix}")


def short_count(games: int) -> str:
    """The shortest text that `parse_games` reads as this number."""
    suffix = next(suffix for suffix in ("M", "k", "") if games % _SUFFIXES[suffix.lower()] == 0)
    return f"{games // _SUFFIXES[suffix.lower()]}{suffix}"


def parse_seed(seed: object) -> str | None:
    if seed is None:
        return None
    text = str(seed).strip()
    if not text or len(text) > 200 or not text.isprintable():
        raise InvalidOptionError(
            Option("seed"), " must be a number or a short line of text. Leave it out to get a random one."
        )
    return text


def split_names(text: str) -> list[str]:
    """At its commas, unless the whole of it is a path."""
    return [text] if os.path.lexists(text) else [name.strip() for name in text.split(",") if name.strip()]


def parse_vary(vary: object) -> object:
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
    thousands = _THOUSANDS_AMONG_SPACES if ", " in given else _THOUSANDS
    given = thousands.sub(lambda found: re.sub(r"\D", "", found[0]), given)
    try:  # double quotes keep a comma in a file's name
        values = [value.strip() for value in next(csv.reader([given], skipinitialspace=True))]
    except csv.Error:
        values = [""]
    if not all(values):
        fix = "Separate the values with single commas."
        raise InvalidOptionError(Option("vary"), f" {name} cannot be {given[:80]!r}. {fix}")
    return values


def _parse_bot(bot: object) -> object:
    if not (isinstance(bot, str | os.PathLike) or callable(bot)):
        raise InvalidOptionError(f"{bot!r} is not a bot. Give a name, a path or a @bot function.")
    return bot


def _parse_bots(bots: object, info: ValidationInfo) -> tuple[object, ...]:
    if isinstance(bots, str):
        bots = split_names(bots)
    elif isinstance(bots, set | frozenset):  # its order would differ from launch to launch
        bots = sorted(bots, key=lambda bot: getattr(bot, "__name__", str(bot)))
    if names := tuple(map(_parse_bot, bots if isinstance(bots, Iterable) else [bots])):
        return names
    default = ", or leave it out to play the built-in ones" if info.field_name == "bots" else ""
    raise InvalidOptionError(Option(str(info.field_name)), f" names no bot. List at least one{default}.")


Games = Annotated[int, BeforeValidator(lambda games: parse_games(games))]
Bot = Annotated[Any, BeforeValidator(_parse_bot)]
GameName = Annotated[str, BeforeValidator(lambda game: str(game))]  # also the number 216
Bots = Annotated[tuple[Any, ...], BeforeValidator(_parse_bots)]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Switch = Annotated[bool, BeforeValidator(lambda value: bool(value))]


class Request(BaseModel):
    """Checks its options as it is made. Bad ones raise an `InvalidOptionError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, defer_build=True)

    def __init__(self, **options: Any) -> None:
        try:
            super().__init__(**options)
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].replace("Input should be", "It must be")
            raise InvalidOptionError(
                Option(str(first["loc"][0])), f" cannot be {first['input']!r:.60}. {cause.split(',')[0]}."
            ) from None

    @classmethod
    def labels(cls) -> dict[str, str]:
        """Of the options that a page offers."""
        return {name: field.title for name, field in cls.model_fields.items() if field.title}


class WorkersRequest(Request):
    """Where a job is played. Nothing here changes a game."""

    workers: int | None = option(
        "integer",
        "W",
        "How many Ray workers play. 0 plays in this process. Default: one for each core, "
        "but a duel starts no Ray and uses up to 4 cores.",
        None,
    )
    address: str | None = option("text", "RAY_ADDRESS", "Play on this Ray cluster.", None)


class TimedRequest(Request):
    move_time: Seconds = option(
        "number", "SECONDS", "The CPU time that one decision may take.", MOVE_TIME, label="Seconds for a move"
    )


class _GameRequest(Request):
    game: GameName = option("argument", "GAME", f"One of {', '.join(game_names())}.")
    games: Games = option(
        "count", "N", "As 50000, 1e6 or 1M. It is rounded up to whole deals.", DEFAULT_GAMES, label="Games"
    )
    players: int | None = option(
        "integer", "P", "The table size. Default: the game's usual one.", None, label="Players"
    )
    seed: Annotated[str | None, BeforeValidator(parse_seed)] = option(
        "text", "S", "Any text. The same seed gives the same games. Default: random.", None, label="Seed"
    )
    rules: Annotated[dict[str, Any], BeforeValidator(lambda rules: rules or {})] = option(
        "pairs", "NAME=VALUE", "Change a rule. Repeat it for several rules.", None
    )


class PlayRequest(TimedRequest, _GameRequest):
    """What every job that plays games between bots takes."""

    mean_time: Seconds | None = option(
        "number", "SECONDS", "Disqualify a bot whose decisions take longer than this on average.", None
    )

    @property
    def runs(self) -> int:
        """How many times it plays its `games`."""
        return 1


class LikeRequest(Request):
    like: str | None = option(
        "text",
        "RUN",
        "Begin with the rules and the table size of this stored run.",
        None,
        label="Rules of the run",
    )


class RunRequest(PlayRequest):
    """A tournament ranks bots, and stores its games."""

    bots: Bots | None = option(
        "list",
        "A,B,C",
        "Each is NAME, NAME@VERSION, PATH, PATH:FUNCTION, a folder of entries, or `all` for the registered "
        "bots. Add +PARAMETER=VALUE to set a parameter. Default: the quick built-in bots.",
        None,
    )
    name: str | None = option(
        "text", "RUN", "The name to store it under. Default: the game and the time.", None, label="Name"
    )
    fixed_seats: Switch = option("switch", "", "Seat the listed bots in that order, once a deal.", False)
