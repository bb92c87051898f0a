"""A contest as one viewer may see it. Others' extensions, times and refusals are left out here."""

import shlex
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from sim.games import get_game
from sim.phrases import assigned, counted, listed
from sim.service.access import NotFoundError, Viewer
from sim.service.contests.entries import Attempt, attempts_in
from sim.service.contests.record import Comparison, Contest, Line
from sim.service.contests.results import lines_of, load_fixed
from sim.service.contests.times import from_now, in_zone, shown
from sim.service.db import contests
from sim.service.db.database import reading
from sim.service.db.tokens import invited
from sim.service.jobs import job_queue
from sim.store import Store
from sim.store.manifest import now

State = Literal["open", "closing", "playing", "stopped", "done"]


class Held(BaseModel):
    """A final that has ended."""

    number: int  # from 1
    fixed: datetime
    without: list[str]
    run: str


class LateUpload(BaseModel):
    author: str
    receipt: int
    received: datetime
    outcome: str
    bot: str  # as NAME@VERSION, once it has loaded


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
    late_uploads: list[LateUpload] = []  # the viewer's own, or everyone's for the organiser
    finals: list[Held] = []
    final: int = 0  # the one whose result this is; 0 until the first has ended
    verdict: str = ""
    run: str = ""
    built_ins: list[str] = []
    comparison: Comparison | None = None  # for the organiser
    sheet: str = Field("", exclude=True)  # likewise

    @property
    def own(self) -> Line | None:
        return next((line for line in self.authors if line.author == self.you), None)

    def time(self, time: datetime | None) -> str:
        return shown(time, self.zone) if time else ""

    def clock(self, time: datetime | None) -> str:
        """For a table, whose caption names the zone."""
        return f"{in_zone(time, self.zone):%Y-%m-%d %H:%M:%S}" if time else ""

    @property
    def has_several_finals(self) -> bool:
        """Also while the second has not ended."""
        return len(self.finals) + (self.state != "done") > 1

    def about(self, final: int) -> str:
        without = self.finals[final - 1].without
        return f"Final {final}, " + (f"without {listed(without, 5)}" if without else "with all entries")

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
        final = f"final {len(self.finals) + 1}" if self.finals else "the final"
        stopped = f"{final} has stopped. The organiser can resume it, or hold it again"
        return {
            "closing": f"{self.name} is past its deadline, and waits for its last entries; {entered}.",
            "playing": f"{self.name} has closed, {entered}, and {final} {progress}.",
            "stopped": f"{self.name} has closed, and {stopped}.",
            "done": self.verdict,
        }[self.state]

    @property
    def token_warning(self) -> str:
        if not self.without_token:
            return ""
        command = "alea invite --roster FILE --out tokens.csv"
        if len(self.without_token) == 1:
            command = shlex.join(["alea", "invite", *self.without_token])
        return f"{listed(self.without_token, 5)} cannot enter without a token. Issue tokens with: {command}"


def names(store: Store) -> list[str]:
    """Newest first."""
    with reading(store) as records:
        return contests.names(records)


def overview(store: Store, viewer: Viewer, name: str, final: int | None = None) -> Overview:
    """With the result of that final, or else of the last one that has ended."""
    contest = load_fixed(store, name)
    with reading(store) as records:
        attempts = attempts_in(records, contest)
    you = contest.on_roster(viewer.name) if viewer.role != "visitor" else None
    trusted = set(contest.authors) if viewer.is_organiser else {you}
    final = _chosen(contest, final)
    result = contest.results[final - 1] if final else None
    lines = result.lines if result else lines_of(contest, attempts)
    deadline = contest.last_deadline if viewer.is_organiser else contest.deadline_of(you)
    seen = Overview(
        **contest.model_dump(include={"name", "game", "players", "rules", "games", "zone", "opened", "job"}),
        **(result.model_dump(include={"verdict", "run", "built_ins"}) if result else {}),
        deadline=contest.deadline_of(),
        closed_early=contest.deadline_of() < contest.deadline,
        state="done" if contest.is_done else "open" if now() < deadline else "closing",
        roster=len(contest.authors),
        entered=sum(bool(line.bot) for line in lines),
        authors=[
            line if line.author in trusted else line.for_others()
            for line in lines
            if line.bot or line.author in trusted
        ],
        you=you,
        final=final,
        finals=[
            Held(number=number, fixed=each.fixed, without=each.without, run=each.run)
            for number, each in enumerate(contest.results, 1)
        ],
        late_uploads=_late_uploads({author: own for author, own in attempts.items() if author in trusted}),
    )
    if contest.job and not contest.is_done:
        job = job_queue.job(store, viewer, contest.job)
        seen.state = "stopped" if job.state in ("cancelled", "failed") else "playing"
        seen.games_played, seen.games_in_all, seen.message = job.done, job.total, job.message
    if viewer.is_organiser and result:
        seen.comparison, seen.sheet = result.comparison, result.sheet
    if viewer.is_organiser and seen.state == "open":
        holders = {each.name.casefold() for each in invited(store) if not each.is_revoked}
        seen.without_token = [author for author in contest.authors if author.casefold() not in holders]
    return seen


def _chosen(contest: Contest, final: int | None) -> int:
    ended = len(contest.results)
    if final is not None and not 1 <= final <= ended:
        known = f"Give a number from 1 to {ended}." if ended else "No final has ended yet."
        raise NotFoundError(f"{contest.name} has no result of a final {final}. {known}")
    return final or ended


def _late_uploads(attempts: dict[str, list[Attempt]]) -> list[LateUpload]:
    found = [
        LateUpload(
            author=author,
            receipt=each.receipt,
            received=each.received,
            outcome=each.outcome,
            bot=f"{each.bot.name}@{each.bot.short_version}" if each.bot else "",
        )
        for author, own in attempts.items()
        for each in own
        if each.is_late
    ]
    return sorted(found, key=lambda each: each.receipt)
