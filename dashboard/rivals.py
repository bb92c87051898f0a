"""One bot against each of its rivals, as two pages show it."""

from typing import Any

from dashboard import parts
from dashboard.choices import bot_cells
from sim.for_pages.common import Estimate, Number, percent
from sim.for_pages.results import Results


def rivals_of(results: Results, name: str) -> list[dict[str, Any]]:
    """Rows of `Results.matchups`, the best rival first."""
    own = {pair["rival"]: pair for pair in results.matchups.filter(bot=name).to_dicts()}
    return [own[rival] for rival in results.leaderboard["bot"] if rival in own]


def standing(pair: dict[str, Any]) -> str:
    return "ahead" if pair["low"] > 0.5 else "behind" if pair["high"] < 0.5 else "not clear"


def show_table(results: Results, rivals: list[dict[str, Any]]) -> None:
    cells = bot_cells(results)
    rows: list[list[parts.Cell]] = []
    for pair in rivals:
        rival, share = cells[pair["rival"]], percent(Estimate.of(pair))
        predicted = "" if pair["predicted"] is None else Number(pair["predicted"] * 100, 1)
        surprise = {1: "; better than predicted", 0: "", -1: "; worse than predicted"}[pair["surprise"]]
        rows.append([rival, share, predicted, standing(pair) + surprise, round(pair["count"]), pair["deals"]])
    headings = ["Rival", ">Share of wins %", ">Elo predicts %", "Standing", ">Wins of either", ">Deals"]
    parts.table(headings, rows, "rivals")
