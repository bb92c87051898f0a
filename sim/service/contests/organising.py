"""Creates, extends and closes contests."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sim.errors import AleaError, InvalidOptionError, NameTakenError, unknown
from sim.games import get_game
from sim.service.access import OverLimitError, Viewer, as_known
from sim.service.contests import final
from sim.service.contests.entries import attempts_in, entries_of, is_being_checked
from sim.service.contests.record import Contest, Outcome, all_contests, load, save
from sim.service.contests.times import from_now, local_zone, parse_time, shown
from sim.service.db import contests, jobs
from sim.service.db.database import Records, reading, writing
from sim.service.db.jobs import Priority
from sim.service.rosters.names import typed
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
    if most_games and (total := len(authors) * (count + count // players)) > most_games:
        raise OverLimitError(
            f"This final could take {total:,} games, but the limit is {most_games:,}. Ask for fewer games."
        )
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


def extend(
    store: Store, viewer: Viewer, name: str, until: str, author: str | None = None
) -> tuple[Contest, str]:
    """Also gives what it did, in words. `until` without a zone is in the contest's."""
    viewer.must_organise("extend a contest")
    with writing(store) as records:
        contest = load(records, name)
        if contest.cut_off or contest.entries is not None:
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


def close_due(store: Store) -> None:
    """For the runner. It uses only the stored times, so it does not matter how late it is called."""
    with reading(store) as records:
        unfrozen = [each for each in all_contests(records) if each.entries is None]
    for name in [each.name for each in unfrozen if each.last_deadline < now()]:
        with writing(store) as records:
            _freeze_if_ready(records, load(records, name))


def _freeze_if_ready(records: Records, contest: Contest) -> None:
    """A submission is stamped under the same lock, so none can slip in between."""
    attempts = attempts_in(records, contest)
    is_open = now() < contest.last_deadline
    if contest.entries is not None or is_open or any(map(is_being_checked, attempts.values())):
        return
    contest.entries = entries_of(contest, attempts)
    if contest.entries:
        title, spec = f"The final of {contest.name}", {"contest": contest.name}
        contest.job = jobs.enqueue(records, final.KIND, title, spec, Priority.FINAL)
    else:
        contest.outcome = Outcome(verdict="Nobody entered, so there was no final.")
    save(records, contest)
