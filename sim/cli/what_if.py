"""The commands that judge a game's balance, and try other rules and decks."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sim.cli import flags
from sim.cli.output import playing, print_json, say
from sim.store import Store
from sim.studies.balance.request import BalanceRequest
from sim.studies.deck_tuning.request import TuningRequest
from sim.studies.rule_search.request import RuleSearchRequest
from sim.studies.sweep.request import SweepRequest
from sim.tournament.requests import WorkersRequest


@flags.from_requests
def balance(
    request: BalanceRequest, where: WorkersRequest, results: flags.Results = None, as_json: flags.Json = False
) -> None:
    """Let strong bots play, and print a report card: is the game fair?"""
    from sim.cli.show import show_result
    from sim.reports import balance as report
    from sim.studies.balance.plan import plan_balance
    from sim.studies.balance.playing import start_balance

    store = Store.named(results)
    plan = plan_balance(request, store)
    with playing(request.name or request.game, where) as context:
        judged = start_balance(plan, store, request.name, context)
    show_result(report, judged, as_json)


@flags.from_requests
def find_rules(
    request: RuleSearchRequest,
    where: WorkersRequest,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Search for rules that reach a goal, such as even seats."""
    from sim.cli.show import show_result
    from sim.reports import rule_search as report
    from sim.studies.rule_search.plan import plan_rule_search
    from sim.studies.rule_search.playing import search_rules

    plan = plan_rule_search(request, Store.named(results))
    with playing("searching", where) as context:
        found = search_rules(plan, context)
    show_result(report, found, as_json)


@flags.from_requests
def sweep(
    request: SweepRequest, where: WorkersRequest, results: flags.Results = None, as_json: flags.Json = False
) -> None:
    """Compare rules, decks or table sizes on the same luck."""
    from sim.cli.show import show_result
    from sim.reports import sweep as report
    from sim.studies.sweep.plan import plan_sweep
    from sim.studies.sweep.runner import start_sweep

    store = Store.named(results)
    plan = plan_sweep(request, store)
    with playing(request.name or request.game, where) as context:
        played = start_sweep(plan, store, request.name, context)
    show_result(report, played, as_json)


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
    from sim.cli.show import show, show_warnings
    from sim.reports import deck_tuning as report
    from sim.studies.deck_tuning.files import check_deck_target, write_deck
    from sim.studies.deck_tuning.plan import plan_tuning
    from sim.studies.deck_tuning.playing import tune

    store = Store.named(results)
    check_deck_target(out, store, force)
    plan = plan_tuning(request, store)
    with playing("tuning", where) as context:
        tuned = tune(plan, context)
    file = write_deck(tuned.deck, out, force, tuned.rows() if plan.set_aside else ())
    if as_json:
        print_json({"file": str(file), **report.as_json(tuned)})
    else:
        show(report.blocks(tuned))
        say(f"Wrote {file}, with the points unchanged." if tuned.deck == plan.deck else f"Wrote {file}.")
    show_warnings(report.warnings(tuned))
