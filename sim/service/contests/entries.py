"""Which submission is an author's entry, and why somebody has none."""

from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from sim.service.contests.record import Contest, Entry, all_contests
from sim.service.contests.times import shown
from sim.service.db import submissions
from sim.service.db.database import Records, reading
from sim.store import Store
from sim.store.manifest import BotVersion

LATE_FOR = timedelta(days=7)  # after that, a submission was probably not meant for the contest
Absence = Literal["checking", "late", "refused", "nothing"]


class Attempt(NamedTuple):
    """A submission that was, or may have been, for the contest's game."""

    receipt: int
    received: datetime
    outcome: str
    bot: BotVersion | None
    is_late: bool


def attempts_in(records: Records, contest: Contest) -> dict[str, list[Attempt]]:
    """Of each author on the roster since the contest opened, oldest first."""
    found: dict[str, list[Attempt]] = {author: [] for author in contest.authors}
    spelling = {author.casefold(): author for author in contest.authors}
    end = contest.last_deadline + LATE_FOR
    for each in submissions.possibly_for(records, contest.game, contest.opened, end):
        if author := spelling.get(each.author.casefold()):
            overdue = each.received - contest.deadline_of(author)
            if overdue <= LATE_FOR:
                is_late = overdue > timedelta()
                found[author].append(Attempt(each.id, each.received, each.outcome, each.bot, is_late))
    return found


def entries_of(contest: Contest, attempts: dict[str, list[Attempt]]) -> dict[str, Entry]:
    """Each author's last accepted submission in time. Retiring a bot does not withdraw it."""
    if contest.entries is not None:
        return contest.entries
    return {
        author: Entry(bot=each.bot, receipt=each.receipt, received=each.received)
        for author, own in attempts.items()
        for each in own
        if each.bot and each.outcome != "refused" and not each.is_late
    }


def is_being_checked(own: list[Attempt]) -> bool:
    return any(each.outcome == "waiting" and not each.is_late for each in own)


def absence(contest: Contest, own: list[Attempt]) -> tuple[Absence, str]:
    """Why an author without an entry has none: in a word, and in full."""
    if is_being_checked(own):
        return "checking", "the submission is still being checked"
    in_time, reasons = [each for each in own if not each.is_late], dict[Absence, str]()
    if late := next((each for each in own if each.is_late), None):
        reasons["late"] = f"receipt {late.receipt} came late, at {shown(late.received, contest.zone)}"
    if refused := [each for each in in_time if each.outcome == "refused"]:
        reasons["refused"] = f"receipt {refused[-1].receipt} was refused"
    return next(iter(reasons), "nothing"), "; ".join(reasons.values())


def tables_to_check(
    store: Store, author: str, game: str, received: datetime
) -> list[tuple[str, int, dict[str, Any]]]:
    """The name, table size and stored options of each contest that such an upload would enter."""
    with reading(store) as records:
        contests = all_contests(records)
    return [(one.name, one.players, one.options) for one in contests if one.takes(author, game, received)]


def notes_on_entry(store: Store, name: str, receipt: int, received: datetime, game: str | None) -> list[str]:
    """What a checked submission means for each contest of its time, in sentences for its author."""
    notes = []
    with reading(store) as records:
        for contest in all_contests(records):
            if author := contest.on_roster(name):
                own = attempts_in(records, contest)[author]
                if this := next((each for each in own if each.receipt == receipt), None):
                    entry = entries_of(contest, {author: own}).get(author)
                    notes.append(_note(contest, author, this, entry))
            elif game == contest.game and contest.opened < received <= contest.deadline_of():
                notes.append(f"It does not enter the contest {contest.name}: {name} is not on its roster.")
    return notes


def _note(contest: Contest, author: str, this: Attempt, entry: Entry | None) -> str:
    deadline, title = shown(contest.deadline_of(author), contest.zone), f"the contest {contest.name}"
    if entry and entry.receipt == this.receipt:
        if contest.entries is None:
            return f"It is your entry for {title}. You can replace it by submitting again until {deadline}."
        return f"It is your entry for {title}."
    instead = "You have no entry."
    if entry:
        instead = f"Your entry is {entry.bot.name}@{entry.bot.short_version}, from receipt {entry.receipt}."
    if this.is_late:
        return f"It came too late for {title}, whose deadline was {deadline}. {instead}"
    return f"It is not your entry for {title}. {instead}"
