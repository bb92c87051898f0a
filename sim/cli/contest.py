"""`alea contest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from sim.cli import flags
from sim.cli.invite import Encoding, open_roster
from sim.cli.output import print_json, say, warn
from sim.errors import InvalidOptionError
from sim.games import get_game
from sim.paths import user_path
from sim.store import Store
from sim.store.files import check_target, write_whole

app = Typer(rich_markup_mode=None, help="Hold a contest: a roster, a deadline, a final and a result sheet.")

Name = Annotated[str, Argument(metavar="NAME", help="The contest.")]
Final = Annotated[int | None, Option(metavar="N", help="Which final, from 1. Default: the last that ended.")]
_TIME = 'Such as "2027-03-01 18:00 Europe/Berlin", 2027-03-01T18:00+01:00, or +90m, +2h or +7d from now.'


@app.command()
def create(
    name: Name,
    game: flags.Game,
    roster: Annotated[Path, Option(metavar="FILE", help="The authors: CSV, xlsx or a list of names.")],
    deadline: Annotated[str, Option(metavar="TIME", help=f"{_TIME} Default zone: this machine's.")],
    players: flags.Players = None,
    games: Annotated[
        str, Option(metavar="N", help="For each entry: in the final, and again against the built-in bots.")
    ] = "6000",
    rule: flags.Rules = None,
    encoding: Encoding = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Open a contest. `alea serve` takes its entries, closes it and plays its final."""
    from sim.cli.show_contest import show_contest
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    store, people, rules = Store.named(results), open_roster(roster, encoding), flags.pairs("--rule", rule)
    contest = organising.create(
        store, ORGANISER, name, game, people.names, deadline, players=players, games=games, rules=rules
    )
    if rules:
        for note in get_game(game).options.parse(rules).caveats():
            warn(note)
    show_contest(store, contest.name, as_json, with_tables=False)


@app.command()
def add(
    name: Name,
    authors: Annotated[
        list[str] | None, Argument(metavar="[AUTHOR]...", help="Each in quotes, if it has spaces.")
    ] = None,
    roster: Annotated[Path | None, Option(metavar="FILE", help="Everyone in this file who is new.")] = None,
    encoding: Encoding = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Add people to the roster of a contest that has not closed."""
    from sim.cli.show_contest import show_change
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    if bool(authors) == bool(roster):
        raise InvalidOptionError('Say whom to add: either by name, such as "Ann Lee", or with --roster FILE.')
    if encoding is not None and not roster:
        raise InvalidOptionError("--encoding is for a roster's file. Add --roster FILE, or remove it.")
    store, people = Store.named(results), open_roster(roster, encoding).names if roster else authors
    contest, sentence = organising.add(store, ORGANISER, name, people or [])
    show_change(store, contest.name, sentence, as_json)


@app.command()
def extend(
    name: Name,
    until: Annotated[str, Option(metavar="TIME", help=f"{_TIME} Default zone: the contest's.")],
    author: Annotated[str | None, Option(metavar="A", help="Only for this author.")] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Move the deadline, for everybody or for one author."""
    from sim.cli.show_contest import show_change
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    store = Store.named(results)
    contest, sentence = organising.extend(store, ORGANISER, name, until, author)
    show_change(store, contest.name, sentence, as_json)


@app.command()
def close(name: Name, results: flags.Results = None, as_json: flags.Json = False) -> None:
    """End every deadline now. This cannot be undone."""
    from sim.cli.show_contest import show_contest
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    store = Store.named(results)
    show_contest(store, organising.close(store, ORGANISER, name).name, as_json, with_tables=False)


@app.command()
def again(
    name: Name,
    without: Annotated[
        list[str] | None, Option(metavar="AUTHOR", help="Leave out this author's entry. Repeat it for more.")
    ] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Hold the final again, on a new seed. Earlier results are kept."""
    from sim.cli.show_contest import show_change
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    store = Store.named(results)
    contest, sentence = organising.hold_again(store, ORGANISER, name, without or [])
    show_change(store, contest.name, sentence, as_json)


@app.command()
def show(name: Name, final: Final = None, results: flags.Results = None, as_json: flags.Json = False) -> None:
    """Show who has entered, how far the final has got, or its results."""
    from sim.cli.show_contest import show_contest

    show_contest(Store.named(results), name, as_json, final=final)


@app.command("list")
def list_(results: flags.Results = None, as_json: flags.Json = False) -> None:
    """List the contests, newest first."""
    from sim.cli.show_contest import show_contests

    show_contests(Store.named(results), as_json)


@app.command()
def sheet(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="Ends in .csv.")],
    final: Final = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Write the result sheet: a row for each author on the roster."""
    from sim.service.access import ORGANISER
    from sim.service.contests.overview import overview
    from sim.service.contests.sheet import sheet_of

    store, file = Store.named(results), user_path(file)
    seen = overview(store, ORGANISER, name, final)
    check_target(file, store, [".csv"], replace=force)
    write_whole(file, sheet_of(seen))
    if as_json:
        counts = {"rows": seen.roster, "entered": seen.entered, "final": seen.final}
        print_json({"contest": seen.name, "file": file, **counts})
    else:
        which = f" {seen.about(seen.final)}." if seen.has_several_finals else ""
        say(f"Wrote {file}: {seen.entered:,} of its {seen.roster:,} rows have an entry.{which}")
    if seen.state != "done" and final is None:
        warn(f"This is the result of final {seen.final}. {seen.sentence}")
