"""Games of a run that are worth a look."""

import polars as pl

from dashboard import parts
from dashboard.links import link_to
from dashboard.replays.controls import EVERYONE
from sim.for_pages.results import FAULT, WORST_LOSS, Results

_MOST_ROWS = 30


def show(results: Results) -> None:
    """A fault's message is left out: it may tell a hand that the viewer has chosen not to see."""
    if faults := _examples(results, FAULT):
        parts.heading("Faults in this run")
        rows = [[*_place(results, row), row["kind"].replace("_", " ")] for row in faults]
        parts.table(["Game", "Bot", ">Seat", "Fault"], rows)
    if losses := _examples(results, WORST_LOSS):
        parts.heading("Worst losses in this run")
        rows = [[*_place(results, row), row["margin"]] for row in losses]
        parts.table(["Game", "Bot", ">Seat", f">{results.game.score_name.capitalize()} behind"], rows)


def _examples(results: Results, reason: str) -> list[dict]:
    """Every bot's first, and as many more of each as fit."""
    found = results.examples(reason).filter(pl.col("seat") < results.manifest.players)
    each = min(3, max(1, _MOST_ROWS // max(1, found["bot"].n_unique())))
    return found.filter(pl.int_range(pl.len()).over("bot") < each).to_dicts()


def _place(results: Results, row: dict) -> list[parts.Cell]:
    address = link_to("replay", run=results.name, game=row["game"], seat=EVERYONE)
    return [parts.Link(f"Game {row['game']}", address), row["bot"], row["seat"]]
