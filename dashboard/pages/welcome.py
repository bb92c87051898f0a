"""A store without runs: how to make one."""

import shlex

from dashboard import next_steps, parts, visit
from sim.for_pages.common import Store


def show(store: Store) -> None:
    where = "" if store == Store.named() else f" --results {shlex.quote(str(store))}"
    parts.answer("There are no runs yet.")
    if visit.is_service():
        parts.text(
            "A run is a stored tournament. Submitted bots are on ", parts.Link("the ladder", "./ladder"), "."
        )
    if not visit.viewer().is_organiser:
        parts.caption("These pages will show the tournaments that the organiser plays.")
        return
    if visit.is_service():
        next_steps.point_to_launch("Report card", "See whether a game is fair")
        next_steps.point_to_launch("Tournament", "Start a tournament")
        return
    parts.caption(f"This dashboard reads {store}. Make a run in a terminal, then reload this page.")
    for purpose, command in (
        ("Rank the built-in bots of both games", "alea demo --no-dashboard"),
        ("Or play one game", "alea run chip-trick --games 100k"),
    ):
        parts.heading(purpose)
        parts.copyable(command + where)
