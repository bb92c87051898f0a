"""The commands that try other rules and decks."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sim.cli import flags
from sim.cli.output import playing
from sim.store import Store
from sim.studies.deck_tuning.request import TuningRequest
from sim.studies.sweep.request import SweepRequest
from sim.tournament.requests import WorkersRequest


@flags.from_requests
def sweep(
    request: SweepRequest, where: WorkersRequest, results: flags.Results = None, as_json: flags.Json = False
) -> None:
    """Compare rules, decks or table sizes on the same luck."""
    from sim.cli.show_sweep import show_sweep
    from sim.studies.sweep.plan import plan_sweep
    from sim.studies.sweep.runner import start_sweep

    store = Store.named(results)
    plan = plan_sweep(request, store)
    with playing(request.name or request.game, where) as context:
        played = start_sweep(plan, store, request.name, context)
    show_sweep(played, as_json)


@flags.from_requests
def tune(
    request: TuningRequest,
    where: WorkersRequest,
    out: Annotated[Path, Option(metavar="FILE", help="The deck to write; ends in .csv or .xlsx.")],
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Propose card points that even out value for difficulty, and write the deck."""
    from sim.cli.show_tuning import show_tuning
    from sim.studies.deck_tuning.files import check_deck_target, write_deck
    from sim.studies.deck_tuning.plan import plan_tuning
    from sim.studies.deck_tuning.playing import tune

    store = Store.named(results)
    check_deck_target(out, store, force)
    plan = plan_tuning(request, store)
    with playing("tuning", where) as context:
        tuned = tune(plan, context)
    show_tuning(tuned, write_deck(tuned.deck, out, force), as_json)
