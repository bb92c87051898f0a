"""What happened in this game?"""

from dashboard import parts, visit
from dashboard.page import RunPage
from dashboard.replays import controls, starts, viewer
from sim.for_pages.results import Results
from sim.for_pages.service import may_see_luck


def show(results: Results) -> None:
    if not may_see_luck(visit.viewer(), results):
        parts.answer("Replays stay hidden until the job that plays this run has ended.")
        parts.caption("A replay would give away the luck of the games that are still to come.")
        return
    controls.forget_other_run(results.name)
    viewer.show(results)
    starts.show(results)


PAGE = RunPage("Replay", "replay", 60, show)
