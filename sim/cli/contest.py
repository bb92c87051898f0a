"""`alea contest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from sim.cli import flags
from sim.cli.invite import Encoding, open_roster
from sim.cli.output import print_json, say, warn
from sim.games import get_game
from sim.paths import user_path
from sim.store import Store
from sim.store.files import check_target, write_whole

app = Typer(rich_markup_mode=None, help="Hold a contest: a roster, a deadline, a final and a result sheet.")

Name = Annotated[str, Argument(metavar="NAME", help="The contest.")]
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
def extend(
    name: Name,
    until: Annotated[str, Option(metavar="TIME", help=f"{_TIME} Default zone: the contest's.")],
    author: Annotated[str | None, Option(metavar="A", help="Only for this author.")] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Move the deadline, for everybody or for one author."""
    from sim.cli.show_contest import show_contest
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    store = Store.named(results)
    contest, sentence = organising.extend(store, ORGANISER, name, until, author)
    if as_json:
        show_contest(store, contest.name, as_json)
    else:
        say(sentence, "bold")


@app.command()
def close(name: Name, results: flags.Results = None, as_json: flags.Json = False) -> None:
    """End every deadline now. This cannot be undone."""
    from sim.cli.show_contest import show_contest
    from sim.service.access import ORGANISER
    from sim.service.contests import organising

    store = Store.named(results)
    show_contest(store, organising.close(store, ORGANISER, name).name, as_json, with_tables=False)


@app.command()
def show(name: Name, results: flags.Results = None, as_json: flags.Json = False) -> None:
    """Show who has entered, how far the final has got, or its results."""
    from sim.cli.show_contest import show_contest

    show_contest(Store.named(results), name, as_json)


@app.command("list")
def list_(results: flags.Results = None, as_json: flags.Json = False) -> None:
    """List the contests, newest first."""
    from sim.cli.show_contest import show_contests

    show_contests(Store.named(results), as_json)


@app.command()
def sheet(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="Ends in .csv.")],
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Write the result sheet: a row for each author on the roster."""
    from sim.service.access import ORGANISER
    from sim.service.contests.overview import overview
    from sim.service.contests.sheet import sheet_of

    store, file = Store.named(results), user_path(file)
    seen = overview(store, ORGANISER, name)
    check_target(file, store, [".csv"], replace=force)
    write_whole(file, sheet_of(seen))
    if as_json:
        print_json({"contest": seen.name, "file": file, "rows": seen.roster, "entered": seen.entered})
    else:
        say(f"Wrote {file}: {seen.entered:,} of its {seen.roster:,} rows have an entry.")
