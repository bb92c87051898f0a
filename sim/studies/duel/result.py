"""How a duel stands or ended."""

from typing import Any

from pydantic import BaseModel

from sim.stats.sequential import Conclusion


class DuelSide(BaseModel):
    name: str
    version: str
    wins: float = 0.0  # games, with a shared win split among its winners
    faults: int = 0  # seats forfeited
    fault_kinds: dict[str, int] = {}
    first_fault: str = ""
    traceback: str = ""
    disqualified: bool = False


class Duel(BaseModel):
    """The Elo figures are A's lead over B. An open bound is None."""

    game: str
    players: int
    rules: dict[str, Any]
    seed: str
    a: DuelSide
    b: DuelSide
    verdict: Conclusion = "undecided"
    elo: float = 0.0
    elo_low: float | None = None
    elo_high: float | None = None
    games: int = 0
    deals: int = 0
    warnings: list[str] = []
    notes: list[str] = []
