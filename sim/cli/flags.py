"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.errors import AleaError
from sim.games import game_names

Game = Annotated[str, Argument(metavar="GAME", help=f"One of {', '.join(game_names())}.")]
RunName = Annotated[str, Argument(metavar="RUN", help="A name from `alea runs`.")]
Bots = Annotated[
    list[str] | None,
    Option(
        "--bots",
        metavar="A,B,C",
        help="Each is NAME, NAME@VERSION, PATH, PATH:FUNCTION, a folder of entries, or `all` "
        "(the registered bots). Default: the quick built-ins.",
    ),
]
Games = Annotated[str, Option(metavar="N", help="As 50000, 1e6 or 1M; rounded up to whole deals.")]
Players = Annotated[int | None, Option(metavar="P", help="The table size. Default: the game's usual one.")]
Seed = Annotated[str | None, Option(metavar="S", help="Any text. Default: 128 random bits, recorded.")]
Rules = Annotated[list[str] | None, Option("--rule", metavar="NAME=VALUE", help="A rule option; may repeat.")]
Name = Annotated[str | None, Option(metavar="RUN", help="Default: the game and the time.")]
FixedSeats = Annotated[bool, Option("--fixed-seats", help="Seat the listed bots in that order, once a deal.")]
Workers = Annotated[
    int | None, Option(metavar="W", help="Default: all cores, on Ray. 0 plays in this process.")
]
Address = Annotated[str | None, Option(metavar="RAY_ADDRESS", help="Play on this Ray cluster.")]
MoveTime = Annotated[float, Option(metavar="SECONDS", help="The CPU time that one decision may take.")]
MeanTime = Annotated[
    float | None, Option(metavar="SECONDS", help="Disqualify a bot whose decisions take longer on average.")
]
Results = Annotated[
    Path | None, Option(metavar="DIR", help="The store. Default: ALEA_RESULTS, else ./results.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    """The NAME=VALUE pairs of a repeated flag."""
    found: dict[str, str] = {}
    for pair in given or []:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and value):
            raise AleaError(f"{flag} {pair!r} is not of the form NAME=VALUE. Write it so, without spaces.")
        if found.setdefault(name, value) != value:
            raise AleaError(f"{flag} gives {name} twice, as {found[name]} and {value}. Keep one.")
    return found
