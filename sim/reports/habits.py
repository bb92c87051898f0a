"""Why a bot's games may not repeat."""

from collections.abc import Collection

from sim.stats.summary import CLOCK, KEEPS_STATE, UNSTEADY

_USE_A_CLASS = "To remember things, put @bot on a class: each game then gets an instance of its own."
_REASONS = {
    UNSTEADY: f"gave another move when asked again. See `alea check`. {_USE_A_CLASS}",
    KEEPS_STATE: f"is one object that plays many games at once, and changes as it plays. {_USE_A_CLASS}",
    CLOCK: "reads a clock. See `alea check`.",
}


def why_not_repeatable(name: str, habits: Collection[str]) -> list[str]:
    return [f"{name} {why}" for habit, why in _REASONS.items() if habit in habits]
