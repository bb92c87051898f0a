"""The commands that try other rules and decks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli import flags
from sim.cli.output import progress_bar, warn
from sim.store import Store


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
    from sim.studies.sweep.plan import plan_sweep
    from sim.studies.sweep.runner import start_sweep
    from sim.tournament.plan import split_names
    from sim.tournament.runner import PlayContext

    store = Store.named(results)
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
        played = start_sweep(
            plan, store, name, PlayContext(workers, address, on_progress=progress, on_note=warn)
        )
    show_sweep(played, as_json)


def tune(
    game: Annotated[str, Argument(metavar="GAME", help="216, which has cards.")],
    out: Annotated[Path, Option(metavar="FILE", help="The deck to write; ends in .csv or .xlsx.")],
    deck: Annotated[str | None, Option(metavar="FILE", help="The deck to tune. Default: stand-in.")] = None,
    players: flags.Players = None,
    points: Annotated[
        str | None, Option(metavar="LOW-HIGH", help="Default: from 1 to twice the deck's highest.")
    ] = None,
    locks: Annotated[
        list[str] | None,
        Option("--lock", metavar="CARD", help="Keep its points: a name, a row or rows as 2-13; may repeat."),
    ] = None,
    rules: flags.Rules = None,
    bots: Annotated[list[str] | None, Option(metavar="A,B,C", help="As for a run. Default: expert.")] = None,
    games: Annotated[str, Option(metavar="N", help="For each of the ten measurements.")] = "20k",
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    address: flags.Address = None,
    mean_time: flags.MeanTime = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Propose card points that even out value for difficulty, and write the deck."""
    from sim.cli.show_tuning import show_tuning
    from sim.studies.deck_tuning import playing
    from sim.studies.deck_tuning.files import check_deck_target, write_deck
    from sim.studies.deck_tuning.plan import plan_tuning
    from sim.tournament.plan import split_names
    from sim.tournament.runner import PlayContext

    store = Store.named(results)
    check_deck_target(out, store, force)
    plan = plan_tuning(
        game,
        store,
        deck=deck,
        points=points,
        locks=locks or (),
        bots=bots and [bot for text in bots for bot in split_names(text)],
        games=games,
        players=players,
        seed=seed,
        rules=flags.pairs("--rule", rules),
        mean_time=mean_time,
    )
    with progress_bar("tuning") as progress:
        tuned = playing.tune(plan, PlayContext(workers, address, on_progress=progress, on_note=warn))
    show_tuning(tuned, write_deck(tuned.deck, out, force), as_json)
