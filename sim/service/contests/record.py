"""A contest as it is stored: one JSON record in the table `contests`."""

import json
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from sim.errors import StoreError, unknown
from sim.service.access import NotFoundError
from sim.service.db import contests
from sim.service.db.database import Records
from sim.store.manifest import BotVersion

FORMAT = 2
Absence = Literal["checking", "late", "refused", "nothing"]


class Entry(BaseModel):
    bot: BotVersion
    receipt: int
    received: datetime


class Score(BaseModel):
    """An entry's result. A figure is None where the games cannot give it."""

    rank_low: int | None = None
    rank_high: int | None = None
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    games: int = 0  # in the final, per seat played
    faults: int = 0
    win_share: float | None = None  # against the built-ins
    win_share_low: float | None = None
    win_share_high: float | None = None
    built_in_games: int = 0
    built_in_faults: int = 0
    disqualified: bool = False
    disqualified_in: str = ""  # that run, if the others then played another without it
    note: str = ""
    built_in_run: str = ""


class Outcome(BaseModel):
    scores: dict[str, Score] = {}  # by author, best first
    verdict: str
    run: str = ""  # of the final, which takes two entries
    built_ins: list[str] = []


class Line(BaseModel):
    """One author of the roster."""

    author: str
    status: Literal["entered", "ranked", "disqualified", "excluded"] | Absence
    bot: str = ""
    version: str = ""
    score: Score | None = None
    # The rest is only for that author and the organiser.
    receipt: int | None = None
    submitted: datetime | None = None
    extension: datetime | None = None
    reason: str = ""

    @property
    def handle(self) -> str:
        return f"{self.bot}@{self.version[:8]}" if self.bot else ""

    @property
    def is_excluded(self) -> bool:
        return self.status == "excluded"

    @property
    def note(self) -> str:
        if self.is_excluded:
            return "the organiser held this final without it"
        return self.score.note if self.score else self.reason

    def for_others(self) -> "Line":
        return Line(
            author=self.author, status=self.status, bot=self.bot, version=self.version, score=self.score
        )


class Agreement(BaseModel):
    """How often an entry chose the same move as another bot."""

    kind: Literal["entry", "built-in", "template"]
    other: str  # that entry's author, the built-in's name, or the template's form
    share: float
    share_low: float
    share_high: float
    positions: int


class Likeness(Agreement):
    author: str
    common: Agreement | None = None  # of two entries: a built-in or a template that both are close to


class Comparison(BaseModel):
    """Of the entries' moves. Only the organiser sees it."""

    alike: list[Likeness] = []  # each pair once, the most alike first
    not_compared: list[str] = []  # authors whose entries answered too few positions


class Result(BaseModel):
    """Of one final. It never changes."""

    job: int | None
    fixed: datetime
    verdict: str
    run: str
    built_ins: list[str]
    lines: list[Line]  # best first, then by name those who have no rank
    comparison: Comparison | None  # None for a final of format 1
    sheet: str  # the organiser's, kept as text so that a later Alea gives the same bytes

    @property
    def without(self) -> list[str]:
        return [line.author for line in self.lines if line.is_excluded]


class Contest(BaseModel):
    format: int = FORMAT
    name: str
    game: str
    players: int
    options: dict[str, Any]  # whole, with any deck
    rules: dict[str, Any]  # those that differ from the defaults, as typed
    games: int  # for each entry: in the final, and again against the built-ins
    authors: list[str]
    zone: str  # in which its times are shown
    opened: datetime
    deadline: datetime
    extensions: dict[str, datetime] = {}
    cut_off: datetime | None = None  # when the organiser closed it early
    entries: dict[str, Entry] | None = None  # by author; None until they freeze
    job: int | None = None  # of the latest final
    without: list[str] = []  # authors whose entries the latest final leaves out
    results: list[Result] = []  # oldest first
    outcome: Outcome | None = None  # of format 1, until it is fixed as the first result

    @property
    def is_done(self) -> bool:
        return bool(self.results) and self.results[-1].job == self.job

    @property
    def has_closed(self) -> bool:
        return self.cut_off is not None or self.entries is not None

    def ranked_in(self, final: int) -> dict[str, BotVersion]:
        """By author, best first. Finals count from 1."""
        lines, entries = self.results[final - 1].lines, self.entries or {}
        return {line.author: entries[line.author].bot for line in lines if line.status == "ranked"}

    def deadline_of(self, author: str | None = None) -> datetime:
        own = max(self.deadline, self.extensions.get(author or "", self.deadline))
        return min(own, self.cut_off or own)

    @property
    def last_deadline(self) -> datetime:
        return max(map(self.deadline_of, [None, *self.extensions]))

    def on_roster(self, name: str) -> str | None:
        """As the roster spells it."""
        return next((author for author in self.authors if author.casefold() == name.casefold()), None)

    def takes(self, name: str, game: str, received: datetime) -> bool:
        """Whether such an upload enters it, if it passes the check."""
        author = self.on_roster(name)
        return bool(author) and game == self.game and self.opened <= received <= self.deadline_of(author)


def all_contests(records: Records) -> list[Contest]:
    """Newest first."""
    return [_read(records, name) for name in contests.names(records)]


def load(records: Records, name: str) -> Contest:
    names = {known.casefold(): known for known in contests.names(records)}
    if not names:
        raise NotFoundError("This store has no contests. Create one with `alea contest create`.")
    if not (known := names.get(name.strip().casefold())):
        raise NotFoundError(unknown("contest", name[:80], names.values()))
    return _read(records, known)


def save(records: Records, contest: Contest) -> None:
    contests.write(records, contest.name, contest.model_dump_json())


def _read(records: Records, name: str) -> Contest:
    try:
        content = json.loads(contests.read(records, name))
        if content["format"] > FORMAT:
            raise StoreError(
                f"The contest {name!r} has format {content['format']}, and this Alea reads up to {FORMAT}. "
                "Upgrade Alea."
            )
        return Contest.model_validate(content | {"format": FORMAT})
    except (ValueError, KeyError, TypeError):
        raise StoreError(
            f"The record of the contest {name!r} is damaged. Restore it from a backup."
        ) from None
