"""The command that tells an author why their bot loses."""

from sim.cli import flags
from sim.cli.output import playing
from sim.store import Store
from sim.studies.diagnosis.request import DiagnosisRequest
from sim.tournament.requests import WorkersRequest


@flags.from_requests
def diagnose(
    request: DiagnosisRequest,
    where: WorkersRequest,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Find the kinds of decision that cost a bot most, with positions to learn from."""
    from sim.cli.show import show_result
    from sim.reports import diagnosis as report
    from sim.studies.diagnosis.playing import run_diagnosis

    store = Store.named(results)
    with playing("diagnosis", where) as context:
        diagnosis = run_diagnosis(request, store, context)
    show_result(report, report.Diagnosed(diagnosis, store), as_json)
