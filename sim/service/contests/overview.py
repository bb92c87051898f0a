"""A contest as one viewer may see it. Others' extensions, times and refusals are left out here."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from sim.games import get_game
from sim.phrases import assigned, counted, listed
from sim.service.access import Viewer
from sim.service.contests.entries import Absence, Attempt, absence, attempts_in, entries_of
from sim.service.contests.record import Contest, Entry, Score, load
from sim.service.contests.times import from_now, in_zone, shown
from sim.service.db import contests
from sim.service.db.database import reading
from sim.service.db.tokens import invited
from sim.service.jobs import job_queue
from sim.store import Store
from sim.store.manifest import now

State = Literal["open", "closing", "playing", "stopped", "done"]


class Line(BaseModel):
    author: str
    status: Literal["entered", "ranked", "disqualified"] | Absence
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
    def note(self) -> str:
        return self.score.note if self.score else self.reason


class Overview(BaseModel):
    name: str
    game: str
    players: int
    rules: dict[str, Any]
    games: int
    zone: str
    opened: datetime
    deadline: datetime
    closed_early: bool
    state: State
    roster: int
    entered: int
    authors: list[Line]  # best first, then by name those who have no entry
    you: str | None  # the viewer, if on the roster
    without_token: list[str] = []  # for the organiser
    job: int | None = None
    games_played: int = 0
    games_in_all: int = 0
    message: str = ""  # why the final has stopped; for the organiser
    verdict: str = ""
    run: str = ""
    built_ins: list[str] = []

    @property
    def own(self) -> Line | None:
        return next((line for line in self.authors if line.author == self.you), None)

    def time(self, time: datetime | None) -> str:
        return shown(time, self.zone) if time else ""

    def clock(self, time: datetime | None) -> str:
        """For a table, whose caption names the zone."""
        return f"{in_zone(time, self.zone):%Y-%m-%d %H:%M:%S}" if time else ""

    @property
    def setting(self) -> str:
        return ", ".join([get_game(self.game).title, counted(self.players, "player"), *assigned(self.rules)])

    @property
    def terms(self) -> str:
        deadline = f"{'Closed early' if self.closed_early else 'Deadline'}: {self.time(self.deadline)}"
        return f"{deadline}. {self.setting}; {counted(self.games, 'game')} for each entry."

    @property
    def sentence(self) -> str:
        entered = f"{self.entered:,} of {counted(self.roster, 'author')} entered"
        if self.state == "open":
            due = self.own.extension if self.own and self.own.extension else self.deadline
            if due < now():
                return f"{self.name} is now open only for authors with an extension; {entered}."
            return f"{self.name} closes {from_now(due)}; {entered}."
        played = f"{self.games_played:,} of {self.games_in_all:,} games"
        progress = f"is being played: {played}" if self.games_in_all else "waits for its turn"
        return {
            "closing": f"{self.name} is past its deadline, and waits for its last entries; {entered}.",
            "playing": f"{self.name} has closed, {entered}, and the final {progress}.",
            "stopped": f"{self.name} has closed, and its final has stopped. The organiser can resume it.",
            "done": self.verdict,
        }[self.state]

    @property
    def token_warning(self) -> str:
        if not self.without_token:
            return ""
        command = "alea invite --roster FILE --out tokens.csv"
        return f"{listed(self.without_token, 5)} cannot enter without a token. Issue tokens with: {command}"


def names(store: Store) -> list[str]:
    """Newest first."""
    with reading(store) as records:
        return contests.names(records)


def overview(store: Store, viewer: Viewer, name: str) -> Overview:
    with reading(store) as records:
        contest = load(records, name)
        attempts = attempts_in(records, contest)
    entries, outcome = entries_of(contest, attempts), contest.outcome
    you = contest.on_roster(viewer.name) if viewer.role != "visitor" else None
    ranking = list(outcome.scores if outcome else ())
    others = sorted({*contest.authors} - {*ranking}, key=lambda each: (each not in entries, each.casefold()))
    lines = [
        _line(contest, author, entries.get(author), attempts[author], viewer.is_organiser or author == you)
        for author in [*ranking, *others]
        if viewer.is_organiser or author == you or author in entries
    ]
    deadline = contest.last_deadline if viewer.is_organiser else contest.deadline_of(you)
    seen = Overview(
        **contest.model_dump(include={"name", "game", "players", "rules", "games", "zone", "opened", "job"}),
        **(outcome.model_dump(exclude={"scores"}) if outcome else {}),
        deadline=contest.deadline_of(),
        closed_early=contest.deadline_of() < contest.deadline,
        state="done" if outcome else "open" if now() < deadline else "closing",
        roster=len(contest.authors),
        entered=len(entries),
        authors=lines,
        you=you,
    )
    if contest.job and not outcome:
        job = job_queue.job(store, viewer, contest.job)
        seen.state = "stopped" if job.state in ("cancelled", "failed") else "playing"
        seen.games_played, seen.games_in_all, seen.message = job.done, job.total, job.message
    if viewer.is_organiser and seen.state == "open":
        holders = {each.name.casefold() for each in invited(store) if not each.is_revoked}
        seen.without_token = [author for author in contest.authors if author.casefold() not in holders]
    return seen


def _line(contest: Contest, author: str, entry: Entry | None, own: list[Attempt], is_trusted: bool) -> Line:
    if entry:
        line = Line(author=author, status="entered", bot=entry.bot.name, version=entry.bot.version)
        if contest.outcome:
            line.score = contest.outcome.scores[author]
            line.status = "disqualified" if line.score.disqualified else "ranked"
        if is_trusted:
            line.receipt, line.submitted = entry.receipt, entry.received
    else:
        status, reason = absence(contest, own)
        line = Line(author=author, status=status, reason=reason)
    if is_trusted and contest.deadline_of(author) > contest.deadline_of():
        line.extension = contest.deadline_of(author)
    return line
