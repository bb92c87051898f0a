"""The commands that play and read runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sim.cli import flags
from sim.cli.output import print_json, print_table, progress_bar, say, warn
from sim.store.files import store_folder

if TYPE_CHECKING:
    from sim.store.manifest import Manifest


def run(
    game: flags.Game,
    bots: flags.Bots = None,
    games: flags.Games = "100k",
    players: flags.Players = None,
    seed: flags.Seed = None,
    rules: flags.Rules = None,
    name: flags.Name = None,
    fixed_seats: flags.FixedSeats = False,
    workers: flags.Workers = None,
    address: flags.Address = None,
    move_time: flags.MoveTime = 1.0,
    mean_time: flags.MeanTime = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Play a tournament, store it and report on it."""
    from sim.cli.show_run import show_run
    from sim.store.runs import check_new_run_name
    from sim.tournament.plan import plan_run, split_names
    from sim.tournament.runner import Venue, start_run

    store = store_folder(results)
    if name is not None:
        check_new_run_name(store, name)
    plan = plan_run(
        game,
        bots and [bot for text in bots for bot in split_names(text)],
        store,
        games=games,
        players=players,
        seed=seed,
        rules=flags.pairs("--rule", rules),
        fixed_seats=fixed_seats,
        move_time=move_time,
        mean_time=mean_time,
    )
    with progress_bar(name or game) as progress:
        played = start_run(plan, store, name, Venue(workers, address, on_progress=progress, on_note=warn))
    show_run(played, as_json)


def resume(
    name: flags.RunName,
    games: Annotated[
        str | None, Option(metavar="N", help="Extend the run to this many games in all.")
    ] = None,
    workers: flags.Workers = None,
    address: flags.Address = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Finish, repair or extend a run."""
    from sim.cli.show_run import show_run
    from sim.store.runs import RunFolder
    from sim.tournament.runner import Venue, resume_run

    folder = RunFolder.open(store_folder(results), name)
    with progress_bar(name) as progress:
        played = resume_run(folder, Venue(workers, address, on_progress=progress, on_note=warn), games)
    show_run(played, as_json)


def runs(results: flags.Results = None, as_json: flags.Json = False) -> None:
    """List the stored runs, newest first."""
    from sim.tournament.listing import list_runs

    store = store_folder(results)
    found = list_runs(store)
    if as_json:
        print_json({"store": str(store), "runs": [entry.as_json() for entry in found]})
    elif not found:
        say(f"There are no runs in {store}. Make one with `alea run chip-trick`, or `alea demo`.")
    else:
        print_table(
            ["Run", "Game", ">Players", ">Bots", ">Games", "Started", "State"],
            [
                [entry.name, *_described(entry.manifest, entry.games), entry.state]
                if entry.manifest
                else [entry.name, *[""] * 5, entry.state]
                for entry in found
            ],
        )


def _described(manifest: "Manifest", games: int) -> list[str]:
    started = f"{manifest.created.astimezone():%Y-%m-%d %H:%M}"
    return [manifest.game, str(manifest.players), str(len(manifest.bots)), f"{games:,}", started]


def report(name: flags.RunName, results: flags.Results = None, as_json: flags.Json = False) -> None:
    """Show a run's ranking and seats, also while it is played."""
    from sim.cli.show_run import show_run
    from sim.store.runs import RunFolder
    from sim.tournament.results import Results

    show_run(Results(RunFolder.open(store_folder(results), name)), as_json)


def export(
    name: flags.RunName,
    file: Annotated[Path, Argument(metavar="FILE", help="Ends in .parquet or .csv.")],
    moves: Annotated[
        str | None, Option(metavar="3,10-20", help="Write these games move by move instead.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace FILE if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Write a run's games to a file, a row for each game and seat."""
    from sim.store.runs import RunFolder
    from sim.tournament.export import export_run
    from sim.tournament.results import Results

    stored = Results(RunFolder.open(store_folder(results), name))
    rows = export_run(stored, file, moves=moves, replace=force)
    if not stored.is_complete:
        warn(
            f"Warning: only {stored.games_played:,} of the run's {stored.manifest.games:,} games are played."
        )
    if as_json:
        print_json({"run": name, "file": str(file), "rows": rows})
    else:
        say(f"Wrote {rows:,} rows to {file}.")
