"""A contest as it is stored: one JSON record in the table `contests`."""

import json
from datetime import datetime
from typing import Any

from pydantic import BaseModel

from sim.errors import StoreError, unknown
from sim.service.access import NotFoundError
from sim.service.db import contests
from sim.service.db.database import Records
from sim.store.manifest import BotVersion

FORMAT = 1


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
    note: str = ""
    built_in_run: str = ""


class Outcome(BaseModel):
    scores: dict[str, Score] = {}  # by author, best first
    verdict: str
    run: str = ""  # of the final, which takes two entries
    built_ins: list[str] = []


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
    job: int | None = None
    outcome: Outcome | None = None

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
        return Contest.model_validate(content)
    except (ValueError, KeyError, TypeError):
        raise StoreError(
            f"The record of the contest {name!r} is damaged. Restore it from a backup."
        ) from None
