"""The commands that play and read runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sim.cli import flags
from sim.cli.output import playing, print_json, print_table, say, warn
from sim.errors import InvalidOptionError
from sim.store import Store
from sim.tournament.requests import RunRequest, WorkersRequest, parse_games

if TYPE_CHECKING:
    from sim.reports.listing import Listed
    from sim.studies.sweep.results import SweepResults
    from sim.tournament.results import Results


@flags.from_requests
def run(
    request: RunRequest, where: WorkersRequest, results: flags.Results = None, as_json: flags.Json = False
) -> None:
    """Play a tournament, store it and report on it."""
    from sim.tournament.runner import play_run

    with playing(request.name or request.game, where) as context:
        played = play_run(request, Store.named(results), context)
    _show(played, as_json)


@flags.from_requests
def resume(
    name: flags.RunName,
    where: WorkersRequest,
    games: Annotated[
        str | None, Option(metavar="N", help="Extend the run, or each variant, to this many games in all.")
    ] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Finish, repair or extend a run or a sweep."""
    from sim.reports.listing import open_stored
    from sim.store.runs import RunFolder
    from sim.studies.sweep.runner import resume_sweep
    from sim.tournament.runner import resume_run

    folder = open_stored(Store.named(results), name)
    total = None if games is None else parse_games(games)
    with playing(name, where) as context:
        if isinstance(folder, RunFolder):
            played: Results | SweepResults = resume_run(folder, context, total)
        else:
            played = resume_sweep(folder, context, total)
    _show(played, as_json)


def _show(played: "Results | SweepResults", as_json: bool) -> None:
    from sim.cli.show import show_result
    from sim.reports import run_overview, sweep
    from sim.tournament.results import Results

    if isinstance(played, Results):
        show_result(run_overview, played, as_json)
    else:
        show_result(sweep, played, as_json)


def runs(results: flags.Results = None, as_json: flags.Json = False) -> None:
    """List the stored runs and sweeps, newest first."""
    from sim.reports.listing import list_runs, list_sweeps, newest_first

    store = Store.named(results)
    sweeps = list_sweeps(store)
    found = list_runs(store, sweeps)
    if as_json:
        listed = {"runs": [run.as_json() for run in found], "sweeps": [sweep.as_json() for sweep in sweeps]}
        print_json({"store": str(store), **listed})
    elif not found and not sweeps:
        say(f"There are no runs in {store}. Make one with `alea run chip-trick`, or `alea demo`.")
    else:
        entries = newest_first([*sweeps, *(run for run in found if not run.sweep)])
        headings = ["Run", "Game", ">Players", ">Bots", ">Games", "Started", "State"]
        print_table(headings, map(_described, entries))
        if sweeps:
            say("A sweep's variants are the runs NAME.0, NAME.1 and so on: see `alea report NAME`.", "dim")


def _described(entry: "Listed") -> list[str]:
    name = f"{entry.name} (sweep of {len(entry.variants)})" if entry.variants else entry.name
    manifest = entry.manifest
    if manifest is None:
        return [name, *[""] * 5, entry.state]
    sizes = sorted({variant.manifest.players for variant in entry.variants} or {manifest.players})
    started = f"{manifest.created.astimezone():%Y-%m-%d %H:%M}"
    counts = [",".join(map(str, sizes)), str(len(manifest.bots)), f"{entry.games:,}"]
    return [name, manifest.game, *counts, started, entry.state]


def report(
    name: flags.RunName,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write the run as one page, to send to someone.")
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="NAME=V", help="The variant that a sweep's others are compared with.")
    ] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Show a run's ranking and seats, or a sweep's differences, also while it is played."""
    from sim.reports.listing import open_run_only, open_stored
    from sim.store.runs import RunFolder
    from sim.studies.sweep.results import SweepResults
    from sim.tournament.results import Results

    store = Store.named(results)
    if baseline is not None and isinstance(open_stored(store, name), RunFolder):
        raise InvalidOptionError(f"{name!r} is a run, and only a sweep has a baseline. Remove --baseline.")
    if html is not None:
        _write_page(Results(open_run_only(store, name)), html, as_json)
        return
    folder = open_stored(store, name)
    _show(Results(folder) if isinstance(folder, RunFolder) else SweepResults(folder, baseline), as_json)


def _write_page(run: "Results", file: Path, as_json: bool) -> None:
    from sim.cli.launcher import write_report
    from sim.cli.show import show_warnings
    from sim.reports import run_overview as report

    write_report(run, file)
    if as_json:
        print_json({**report.as_json(run), "file": str(file)})
    else:
        say(f"Wrote the report on {run.name} to {file}.")
    show_warnings(report.warnings(run))


def export(
    name: flags.RunName,
    file: Annotated[Path, Argument(metavar="FILE", help="Ends in .parquet or .csv.")],
    moves: Annotated[
        str | None, Option(metavar="3,10-20", help="Write these games move by move instead.")
    ] = None,
    decisions: Annotated[
        bool, Option("--decisions", help="Write a row for each decision instead, with the bot's view.")
    ] = False,
    bot: Annotated[
        list[str] | None, Option(metavar="A,B", help="With --decisions: only those of these bots.")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="3,10-20", help="With --decisions: only those in these games.")
    ] = None,
    observations: Annotated[
        bool, Option("--observations", help="With --decisions: add the numbers that a policy learns from.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Write a run's games to a file, a row for each game and seat, or for each decision."""
    if decisions and moves is not None:
        raise InvalidOptionError("--decisions and --moves write different tables. Remove one of them.")
    given = {"--bot": bool(bot), "--games": games is not None, "--observations": observations}
    if not decisions and (flag := next(filter(given.get, given), None)):
        raise InvalidOptionError(f"{flag} works only with --decisions. Add that, or remove {flag}.")
    from sim.reports.export import export_decisions, export_run
    from sim.reports.listing import open_run_only
    from sim.tournament.results import Results

    stored = Results(open_run_only(Store.named(results), name))
    if decisions:
        rows = export_decisions(
            stored, file, bots=bot or [], games=games, observations=observations, replace=force, warn=warn
        )
    else:
        rows = export_run(stored, file, moves=moves, replace=force)
    if not stored.is_complete:
        warn(f"Warning: only {stored.games_played:,} of {stored.manifest.games:,} games have been played.")
    if as_json:
        print_json({"run": name, "file": str(file), "rows": rows})
    else:
        say(f"Wrote {rows:,} rows to {file}.")
