"""One bot against each of its rivals, as two pages show it."""

from typing import Any

import polars as pl

from dashboard import parts
from dashboard.choices import bot_cells
from sim.tournament.results import Results


def rivals_of(results: Results, name: str) -> list[dict[str, Any]]:
    """Rows of `Results.matchups`, the best rival first."""
    own = {pair["rival"]: pair for pair in results.matchups.filter(pl.col("bot") == name).to_dicts()}
    return [own[rival] for rival in results.leaderboard["bot"] if rival in own]


def standing(pair: dict[str, Any]) -> str:
    return "ahead" if pair["low"] > 0.5 else "behind" if pair["high"] < 0.5 else "too close to call"


def show_table(results: Results, rivals: list[dict[str, Any]]) -> None:
    cells = bot_cells(results)
    parts.table(
        ["Rival", ">Share %", ">Elo predicts", "Standing", ">Wins of either", ">Deals"],
        [
            [
                cells[pair["rival"]],
                parts.percent(pair),
                "" if pair["predicted"] is None else f"{pair['predicted'] * 100:.1f}",
                standing(pair) + {1: "; above its rating", 0: "", -1: "; below its rating"}[pair["surprise"]],
                f"{pair['count']:,.0f}",
                f"{pair['deals']:,}",
            ]
            for pair in rivals
        ],
        "rivals",
    )
