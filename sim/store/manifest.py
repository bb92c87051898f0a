"""What a run is: all that decides its games."""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from sim import bundled
from sim.declare import Form
from sim.parameters import Values

RUN_FORMAT = 2  # of runs and sweeps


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
    params: Values = {}  # as in its files, for labels

    def __hash__(self) -> int:
        return hash((self.game, self.name, self.version, self.author))

    @property
    def label(self) -> str:
        """What tells it from other authors' bots of its name."""
        return f"{self.author}/{self.name}" if self.author else self.name

    @property
    def short_version(self) -> str:
        return self.version[:8]


class ScheduleSpec(Stored):
    kind: Literal["balanced", "mixed", "fixed", "gauntlet", "duel", "trial"] = "balanced"
    version: int = 2
    # fixed: the bot in each seat; gauntlet: the one that plays every game; trial: that bot's variants
    seating: tuple[int, ...] = ()
    lap: int = 0  # of a gauntlet: the deals in which that bot meets the whole field


class Note(Stored):
    text: str
    audience: Literal["everyone", "organiser"] = "everyone"


class Manifest(Stored):
    format: int = RUN_FORMAT
    created: datetime = Field(default_factory=now)
    alea: str = Field(default_factory=bundled.fingerprint)  # the version that planned it
    game: str
    rules_version: int
    options: dict[str, Any]
    # Reports read these three, so that they do not depend on what later versions make of `options`.
    rules: dict[str, Any]
    changed_rules: dict[str, Any]
    notes: tuple[Note, ...]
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

    @model_validator(mode="before")
    @classmethod
    def _upgrade_format_1(cls, stored: Any) -> Any:
        """Its notes are bare text. Those that name a bot's files have this one wording."""
        if not (isinstance(stored, dict) and stored.get("format") == 1):
            return stored
        notes = [
            {"text": text, "audience": "organiser" if " was read from " in str(text) else "everyone"}
            for text in stored.get("notes") or ()
        ]
        return {**stored, "format": RUN_FORMAT, "notes": notes}
