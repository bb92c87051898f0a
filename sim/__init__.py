"""Alea: seeded tournaments between board-game bots.

The public interface is `__all__` here and in `sim.games.chip_trick`, `sim.games.dice216` and
`sim.pettingzoo`. docs/architecture.md lists the names in `sim.engine` that a game may import. Every other
name is private and may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sim.declare import bot
from sim.errors import (
    AleaError,
    BadFileError,
    BotLoadError,
    InvalidOptionError,
    NameTakenError,
    StoreError,
    UnknownNameError,
    WorkersError,
)

if TYPE_CHECKING:
    from sim.api.calls import check, diagnose, duel, open_run, run, sweep, tune_bot
    from sim.api.results import BotTuning, Check, Diagnosis, Duel, Replay, Run, Sweep
    from sim.engine.rng import BatchRng, Rng
    from sim.stats.ratings import rate

__all__ = [
    "AleaError",
    "BadFileError",
    "BatchRng",
    "BotLoadError",
    "BotTuning",
    "Check",
    "Diagnosis",
    "Duel",
    "InvalidOptionError",
    "NameTakenError",
    "Replay",
    "Rng",
    "Run",
    "StoreError",
    "Sweep",
    "UnknownNameError",
    "WorkersError",
    "bot",
    "check",
    "diagnose",
    "duel",
    "open_run",
    "rate",
    "run",
    "sweep",
    "tune_bot",
]

# Loaded on first use, so that a bot's process and `alea --help` start quickly.
_LAZY = {
    **dict.fromkeys(("check", "diagnose", "duel", "open_run", "run", "sweep", "tune_bot"), "sim.api.calls"),
    **dict.fromkeys(("BotTuning", "Check", "Diagnosis", "Duel", "Replay", "Run", "Sweep"), "sim.api.results"),
    **dict.fromkeys(("BatchRng", "Rng"), "sim.engine.rng"),
    "rate": "sim.stats.ratings",
}


def __getattr__(name: str) -> Any:
    if name == "pettingzoo":
        return importlib.import_module("sim.pettingzoo")
    if name not in _LAZY:
        raise AttributeError(f"module 'sim' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    """So that a notebook completes the names that are not loaded yet."""
    return sorted({*globals(), *__all__})
