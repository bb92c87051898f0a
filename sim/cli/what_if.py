"""The commands that try other rules and decks."""

from typing import Annotated

from typer import Option

from sim.cli import flags
from sim.cli.output import progress_bar, warn
from sim.store.files import store_folder


def sweep(
    game: flags.Game,
    vary: Annotated[
        list[str],
        Option(
            metavar="NAME=V1,V2",
            help="A rule, or `players`, and its values; the others are compared with the first. "
            "Several make a grid of up to 64 variants.",
        ),
    ],
    bots: flags.Bots = None,
    games: Annotated[str, Option(metavar="N", help="For each variant, as 50000, 1e6 or 1M.")] = "100k",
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
    """Compare rules, decks or table sizes on the same luck."""
    from sim.cli.show_sweep import show_sweep
    from sim.tournament.plan import split_names
    from sim.tournament.runner import Venue
    from sim.tournament.sweep_plan import plan_sweep
    from sim.tournament.sweep_runner import start_sweep

    store = store_folder(results)
    plan = plan_sweep(
        game,
        flags.pairs("--vary", vary),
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
        played = start_sweep(plan, store, name, Venue(workers, address, on_progress=progress, on_note=warn))
    show_sweep(played, as_json)
