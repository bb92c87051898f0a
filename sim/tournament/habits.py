"""Why a bot's games may not repeat, as runs, duels and other studies say it."""

from collections.abc import Collection

from sim.stats.summary import CLOCK, KEEPS_STATE, UNSTEADY

USE_A_CLASS = "To remember things, put @bot on a class: each game then gets an instance of its own."
UNREPEATABLE = {
    UNSTEADY: "gave another move when asked again",
    KEEPS_STATE: "is one object for all its games, and changes as it plays",
    CLOCK: "reads a clock",
}


def way_out(habits: Collection[str]) -> str:
    """To follow a sentence, if there is one."""
    return f" {USE_A_CLASS}" if UNSTEADY in habits or KEEPS_STATE in habits else ""


def why_not_repeatable(name: str, habits: Collection[str]) -> list[str]:
    return [
        f"{name} {why}. See `alea check`.{way_out([habit])}"
        for habit, why in UNREPEATABLE.items()
        if habit in habits
    ]
