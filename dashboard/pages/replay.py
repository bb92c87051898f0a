"""What happened in this game?"""

from dashboard.page import RunPage
from dashboard.replays import controls, starts
from sim.tournament.results import Results


def show(results: Results) -> None:
    from dashboard.replays import viewer  # loads numba, which no other page needs

    controls.forget_other_run(results.name)
    viewer.show(results)
    starts.show(results)


PAGE = RunPage("Replay", "replay", 60, show)
