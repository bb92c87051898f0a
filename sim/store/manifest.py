"""What a run is: all that decides its games."""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from sim import bundled
from sim.declare import Form
from sim.store.files import FORMAT


def now() -> datetime:
    return datetime.now(UTC)


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class BotVersion(Stored):
    game: str
    name: str
    version: str = Field(pattern="^[0-9a-f]{64}$")  # the hash of its files, and the name of their folder
    form: Form
    entry: str  # the file that holds the function
    description: str = ""
    author: str = ""
    builtin: bool = False

    @property
    def label(self) -> str:
        """What tells it from other authors' bots of its name."""
        return f"{self.author}/{self.name}" if self.author else self.name

    @property
    def short_version(self) -> str:
        return self.version[:8]


class ScheduleSpec(Stored):
    kind: Literal["balanced", "fixed", "gauntlet"] = "balanced"
    version: int = 2
    seating: tuple[int, ...] = ()  # fixed: the bot in each seat; gauntlet: the one that plays every game
    lap: int = 0  # of a gauntlet: the deals in which that bot meets the whole field


class Manifest(Stored):
    format: int = FORMAT
    created: datetime = Field(default_factory=now)
    alea: str = Field(default_factory=bundled.fingerprint)  # the version that planned it
    game: str
    rules_version: int
    options: dict[str, Any]
    # Reports read these three, so that they do not depend on what later versions make of `options`.
    rules: dict[str, Any]
    changed_rules: dict[str, Any]
    notes: tuple[str, ...]
    players: int
    seed: str
    bots: tuple[BotVersion, ...]
    labels: tuple[str, ...]  # what each bot is called in this run
    schedule: ScheduleSpec
    deals: int
    games: int
    move_time: float
    mean_time: float | None = None
    watched_deals: int = 0  # the balance lab tallies this many, and then ever fewer
