"""The command that looks for the best values of a bot's parameters."""

from typer import Exit

from sim.cli import BAD_INPUT, flags
from sim.cli.output import playing, warn
from sim.store import Store
from sim.studies.bot_tuning.request import BotTuningRequest
from sim.tournament.requests import WorkersRequest


@flags.from_requests
def tune_bot(
    request: BotTuningRequest,
    where: WorkersRequest,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Find the values of a bot's parameters that win most, within the ranges that it gives."""
    with playing("tuning", where) as context:
        from sim.players.hosts.early import prepare_hosts

        prepare_hosts([request.bot])
        from sim.cli.show import show_result
        from sim.reports import bot_tuning as report
        from sim.studies.bot_tuning.plan import plan_bot_tuning
        from sim.studies.bot_tuning.playing import play_bot_tuning

        plan = plan_bot_tuning(request, Store.named(results))
        tuning = play_bot_tuning(plan, context, lambda best: warn(report.stopping(best)))
    show_result(report, tuning, as_json)
    if tuning.is_interrupted:
        raise KeyboardInterrupt
    if tuning.write_error:
        raise Exit(BAD_INPUT)
