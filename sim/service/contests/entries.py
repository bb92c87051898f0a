"""Which submission is an author's entry, and why somebody has none."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sim.service.contests.record import Absence, Contest, Entry, all_contests
from sim.service.contests.times import local_zone, shown
from sim.service.db import submissions
from sim.service.db.database import Records, reading
from sim.store import Store
from sim.store.manifest import BotVersion, now

LATE_FOR = timedelta(days=7)  # after that, a submission was probably not meant for the contest


class Attempt(NamedTuple):
    """A submission that was, or may have been, for the contest's game."""

    receipt: int
    received: datetime
    outcome: str
    bot: BotVersion | None
    is_late: bool


def attempts_in(
    records: Records, contest: Contest, contests: list[Contest] | None = None
) -> dict[str, list[Attempt]]:
    """Of each author on the roster since the contest opened, oldest first.

    A late one that is in time for another of the store's `contests` was meant for that one.
    """
    contests = contests or all_contests(records)
    found: dict[str, list[Attempt]] = {author: [] for author in contest.authors}
    spelling = {author.casefold(): author for author in contest.authors}
    end = contest.last_deadline + LATE_FOR
    for each in submissions.possibly_for(records, contest.game, contest.opened, end):
        if author := spelling.get(each.author.casefold()):
            overdue = each.received - contest.deadline_of(author)
            is_late = overdue > timedelta()
            if is_late and any(other.takes(author, contest.game, each.received) for other in contests):
                continue
            if overdue <= LATE_FOR:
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
    reasons: dict[Absence, str] = {}
    if refused := [each for each in own if each.outcome == "refused" and not each.is_late]:
        reasons["refused"] = f"receipt {refused[-1].receipt} was refused"
    if late := next((each for each in own if each.is_late and each.bot), None):  # only loading tells its game
        reasons["late"] = f"receipt {late.receipt} came late, at {shown(late.received, contest.zone)}"
    return next(iter(reasons), "nothing"), "; ".join(reasons.values())


def tables_to_check(
    store: Store, author: str, game: str, received: datetime
) -> list[tuple[str, int, dict[str, Any]]]:
    """The name, table size and stored options of each contest that such an upload would enter."""
    with reading(store) as records:
        contests = all_contests(records)
    return [(one.name, one.players, one.options) for one in contests if one.takes(author, game, received)]


def zone_for(store: Store, author: str) -> str:
    """The one in which an author is told all times: that of their newest contest, else this machine's."""
    with reading(store) as records:
        return _zone_for(all_contests(records), author)


def _zone_for(contests: list[Contest], author: str) -> str:
    return next((each.zone for each in contests if each.on_roster(author)), None) or local_zone()


def notes_on_entry(store: Store, name: str, receipt: int, received: datetime, game: str | None) -> list[str]:
    """What a checked submission means for each contest of its time, in sentences for its author."""
    notes = []
    with reading(store) as records:
        contests = all_contests(records)
        zone = _zone_for(contests, name)
        for contest in contests:
            if author := contest.on_roster(name):
                own = attempts_in(records, contest, contests)[author]
                this = next((each for each in own if each.receipt == receipt), None)
                is_early = received < contest.opened and game == contest.game and not contest.has_closed
                if this or is_early:
                    notes.append(_note(contest, author, own, this, zone))
            elif game == contest.game and contest.opened < received <= contest.deadline_of():
                notes.append(f"It does not enter the contest {contest.name}: {name} is not on its roster.")
    return notes


def _note(contest: Contest, author: str, own: list[Attempt], this: Attempt | None, zone: str) -> str:
    entry, title = entries_of(contest, {author: own}).get(author), f"the contest {contest.name}"
    deadline, is_open = shown(contest.deadline_of(author), zone), now() < contest.deadline_of(author)
    if entry and this and entry.receipt == this.receipt:
        way_on = f" You can replace it by submitting again until {deadline}." if is_open else ""
        return f"It is your entry for {title}.{way_on}"
    if this is None:
        said = f"It arrived before {title} opened, so it is not your entry."
    elif this.is_late:
        said = f"It came too late for {title}, whose deadline was {deadline}."
    elif this.outcome == "refused":
        said = f"It was refused, so it is not your entry for {title}."
    else:
        said = f"A later submission has replaced it, so it is not your entry for {title}."
    if is_open:
        said += f" You can submit again until {deadline}."
    if not entry:
        return f"{said} You have no entry."
    return f"{said} Your entry is {entry.bot.name}@{entry.bot.short_version}, from receipt {entry.receipt}."
