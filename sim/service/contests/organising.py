"""Creates, extends and closes contests, adds people to them, and holds their finals."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim.errors import AleaError, InvalidOptionError, NameTakenError, unknown
from sim.games import get_game
from sim.phrases import counted, listed
from sim.service.access import OverLimitError, Viewer, as_known
from sim.service.contests import final
from sim.service.contests.entries import attempts_in, entries_of, is_being_checked
from sim.service.contests.record import Comparison, Contest, Outcome, all_contests, load, save
from sim.service.contests.results import add_result, load_fixed
from sim.service.contests.times import from_now, local_zone, parse_time, shown
from sim.service.db import contests, jobs
from sim.service.db.database import Records, reading, writing
from sim.service.db.jobs import Priority
from sim.service.rosters.names import typed
from sim.service.rosters.table import MOST_NAMES
from sim.store import Store
from sim.store.manifest import now
from sim.tournament.requests import parse_games

DEFAULT_GAMES = 6000
_NAME = re.compile(r"\w[\w .+-]{0,59}")


def create(
    store: Store,
    viewer: Viewer,
    name: str,
    game: str,
    authors: Sequence[str],
    deadline: str,
    *,
    players: int | None = None,
    games: int | str = DEFAULT_GAMES,
    rules: Mapping[str, Any] | None = None,
    most_games: int | None = None,
) -> Contest:
    """It opens at once. A `deadline` without a zone is in this machine's."""
    viewer.must_organise("create a contest")
    if not _NAME.fullmatch(name := typed(name)):
        raise InvalidOptionError(
            f"A contest cannot be called {name[:70]!r}. Use up to 60 letters, digits, spaces and dashes."
        )
    chosen, count = get_game(game), parse_games(games)
    options = chosen.options.parse(rules or {})
    players = chosen.default_players if players is None else players
    options.record(players)
    time, zone = parse_time(deadline, local_zone(), "The deadline")
    if time <= now():
        raise InvalidOptionError(f"The deadline {shown(time, zone)} has passed. Give a later one.")
    _check_size(len(authors), count, players, most_games, "Ask for fewer games.")
    known = list(dict.fromkeys(as_known(store, authors)))
    with writing(store) as records:
        if name.casefold() in map(str.casefold, contests.names(records)):
            raise NameTakenError(f"There is already a contest {name!r}. Choose another name.")
        contest = Contest(
            name=name,
            game=chosen.name,
            players=players,
            options=options.model_dump(mode="json"),
            rules=options.changed(),
            games=count,
            authors=known,
            zone=zone,
            opened=now(),
            deadline=time,
        )
        save(records, contest)
    return contest


def _check_size(authors: int, games: int, players: int, most_games: int | None, fix: str) -> None:
    if most_games and (total := authors * (games + games // players)) > most_games:
        raise OverLimitError(f"This final could take {total:,} games, but the limit is {most_games:,}. {fix}")


def add(
    store: Store, viewer: Viewer, name: str, authors: Sequence[str], most_games: int | None = None
) -> tuple[Contest, str]:
    """Also gives what it did, in words. What they have submitted since the contest opened counts."""
    viewer.must_organise("add someone to a contest")
    known = dict.fromkeys(as_known(store, [*map(typed, authors)]))
    with writing(store) as records:
        contest = load(records, name)
        if contest.has_closed:
            raise AleaError(f"{contest.name} has closed, so nobody can be added. Create a new contest.")
        if not (new := [author for author in known if not contest.on_roster(author)]):
            return (
                contest,
                f"Nobody was added: the roster of {contest.name} has {listed([*known], 5)} already.",
            )
        contest.authors += new
        if len(contest.authors) > MOST_NAMES:
            raise OverLimitError(f"A roster may have at most {MOST_NAMES:,} names. Create another contest.")
        _check_size(len(contest.authors), contest.games, contest.players, most_games, "Add fewer people.")
        save(records, contest)
    said = (
        f"Added {listed(new, 5)} to {contest.name}, which now has {counted(len(contest.authors), 'author')}."
    )
    if contest.deadline < now():
        said += " Its deadline has passed, so they need an extension to submit."
    return contest, said


def extend(
    store: Store, viewer: Viewer, name: str, until: str, author: str | None = None
) -> tuple[Contest, str]:
    """Also gives what it did, in words. `until` without a zone is in the contest's."""
    viewer.must_organise("extend a contest")
    with writing(store) as records:
        contest = load(records, name)
        if contest.has_closed:
            raise AleaError(f"{contest.name} has closed, so it cannot be extended. Create a new contest.")
        time, _ = parse_time(until, contest.zone, "The new deadline")
        if author is not None and not (author := contest.on_roster(wanted := typed(author))):
            raise unknown("author", wanted[:80], contest.authors)
        # An author's extension can be shortened, but not so much that what they have sent becomes late.
        least = max(contest.deadline, min(now(), contest.deadline_of(author)))
        if time <= least:
            earliest = shown(least, contest.zone)
            raise InvalidOptionError(f"The new deadline is too early. Give one after {earliest}.")
        if author:
            contest.extensions[author] = time
        else:
            contest.deadline = time
        save(records, contest)
    end = f"{shown(time, contest.zone)}, which is {from_now(time)}"
    return contest, f"{contest.name} is now open for {author or 'everybody'} until {end}."


def close(store: Store, viewer: Viewer, name: str) -> Contest:
    """Every deadline ends now. Submissions that wait for their check still count."""
    viewer.must_organise("close a contest")
    with writing(store) as records:
        contest = load(records, name)
        if contest.entries is not None:
            raise AleaError(f"{contest.name} has closed already. See it with `alea contest show`.")
        contest.cut_off = contest.cut_off or now()
        save(records, contest)
        _freeze_if_ready(records, contest)
    return contest


def hold_again(store: Store, viewer: Viewer, name: str, without: Sequence[str] = ()) -> tuple[Contest, str]:
    """With all entries but those of the authors in `without`, on a new seed. Earlier results are kept."""
    viewer.must_organise("hold a final again")
    contest = load_fixed(store, name)
    if contest.entries is None:
        raise AleaError(f"{contest.name} has had no final yet. Wait for its deadline, or close it now.")
    if not contest.entries:
        raise AleaError(f"Nobody entered {contest.name}, so it can have no final. Create a new contest.")
    contest.without = _entrants(contest, without)
    if len(contest.without) == len(contest.entries):
        raise InvalidOptionError("A final needs at least one entry. Leave out fewer.")
    job = None if contest.is_done else jobs.by_number(store, contest.job or 0)
    with writing(store) as records:
        stored = load(records, name)
        if (job and job.is_active) or (stored.job, stored.is_done) != (contest.job, contest.is_done):
            raise AleaError(
                f"A final of {contest.name} is under way. Let it end, or cancel it on the page Launch."
            )
        _enqueue_final(records, contest)
        save(records, contest)
    field = f"without {listed(contest.without, 5)}" if contest.without else "with all entries"
    kept = " Earlier results are kept." if contest.results else ""
    return contest, f"The final of {contest.name} will be held again, {field}.{kept}"


def _entrants(contest: Contest, names: Sequence[str]) -> list[str]:
    found = []
    for name in map(typed, names):
        if not (author := contest.on_roster(name)):
            raise unknown("author", name[:80], contest.entries or ())
        if author not in (contest.entries or ()):
            raise InvalidOptionError(f"{author} has no entry to leave out. Name only authors who entered.")
        found.append(author)
    return list(dict.fromkeys(found))


def close_due(store: Store) -> None:
    """For the runner. It uses only the stored times, so it does not matter how late it is called."""
    with reading(store) as records:
        known = all_contests(records)
    for contest in known:
        if contest.outcome:
            load_fixed(store, contest.name)
        elif contest.entries is None and contest.last_deadline < now():
            with writing(store) as records:
                _freeze_if_ready(records, load(records, contest.name))


def _freeze_if_ready(records: Records, contest: Contest) -> None:
    """A submission is stamped under the same lock, so none can slip in between."""
    attempts = attempts_in(records, contest)
    is_open = now() < contest.last_deadline
    if contest.entries is not None or is_open or any(map(is_being_checked, attempts.values())):
        return
    contest.entries = entries_of(contest, attempts)
    if contest.entries:
        _enqueue_final(records, contest)
    else:
        add_result(records, contest, Outcome(verdict="Nobody entered, so there was no final."), Comparison())
    save(records, contest)


def _enqueue_final(records: Records, contest: Contest) -> None:
    which = f"Final {len(contest.results) + 1}" if contest.results else "The final"
    title, spec = f"{which} of {contest.name}", {"contest": contest.name}
    contest.job = jobs.enqueue(records, final.KIND, title, spec, Priority.FINAL)
