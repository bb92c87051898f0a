"""Fixes a final's result, so that nothing that happens later can change it."""

import contextlib

from sim.service.contests.entries import Attempt, absence, attempts_in, entries_of
from sim.service.contests.record import Comparison, Contest, Line, Outcome, Result, Score, load, save
from sim.service.contests.sheet import written
from sim.service.db.database import Records, reading, writing
from sim.store import Store
from sim.store.files import StoreWriteError
from sim.store.manifest import now


def lines_of(contest: Contest, attempts: dict[str, list[Attempt]]) -> list[Line]:
    """As they stand without a final: those who have entered, then the others."""
    entries, lines = entries_of(contest, attempts), []
    for author in sorted(contest.authors, key=lambda each: (each not in entries, each.casefold())):
        if entry := entries.get(author):
            line = Line(author=author, status="entered", bot=entry.bot.name, version=entry.bot.version)
            line.receipt, line.submitted = entry.receipt, entry.received
        else:
            status, reason = absence(contest, attempts[author])
            line = Line(author=author, status=status, reason=reason)
        if contest.deadline_of(author) > contest.deadline_of():
            line.extension = contest.deadline_of(author)
        lines.append(line)
    return lines


def add_result(records: Records, contest: Contest, outcome: Outcome, comparison: Comparison | None) -> None:
    """The caller saves the contest. Why somebody has no entry is settled by the first result, for all."""
    before = contest.results[0].lines if contest.results else lines_of(contest, attempts_in(records, contest))
    places = {author: place for place, author in enumerate(outcome.scores)}
    lines = [_scored(line, outcome.scores.get(line.author)) if line.bot else line for line in before]
    lines.sort(key=lambda line: (places.get(line.author, len(places)), not line.bot, line.author.casefold()))
    result = Result(
        **outcome.model_dump(exclude={"scores"}),
        job=contest.job,
        fixed=now(),
        lines=lines,
        comparison=comparison,
        sheet=written(lines, contest.zone, comparison),
    )
    contest.results.append(result)
    contest.outcome = None


def _scored(line: Line, score: Score | None) -> Line:
    status = "excluded" if score is None else "disqualified" if score.disqualified else "ranked"
    return line.model_copy(update={"status": status, "score": score})


def load_fixed(store: Store, name: str) -> Contest:
    """A final of format 1 is fixed when it is first seen. A store that is read-only cannot change anyway."""
    with reading(store) as records:
        contest = load(records, name)
        if not contest.outcome:
            return contest
        add_result(records, contest, contest.outcome, None)
    with contextlib.suppress(StoreWriteError), writing(store) as records:
        if (stored := load(records, name)).outcome:
            save(records, contest)
        else:  # another process saw it first
            contest = stored
    return contest
