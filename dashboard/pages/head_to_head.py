"""Who beats whom?"""

from typing import Any

import polars as pl

from dashboard import links, parts
from dashboard.charts.heat_map import heat_map
from dashboard.choices import bots_with_games, choose_bots
from dashboard.page import RunPage
from dashboard.theme import bot_colours
from sim.tournament.results import Results


def show(results: Results) -> None:
    pairs = results.head_to_head()
    met = set(pairs["bot"])
    names = [bot["bot"] for bot in bots_with_games(results) if bot["bot"] in met]
    if not names:
        parts.answer("There is nothing to compare: no two different bots have contested a win.")
        return
    parts.answer(_verdict(names[0], _rivals(pairs, names[0], names)))
    drawn = [bot["bot"] for bot in choose_bots(results)]
    parts.chart(heat_map(drawn, pairs.filter(pl.col("bot").is_in(drawn), pl.col("rival").is_in(drawn))))
    parts.caption(
        "Of the wins that went to either bot where both sat, the percentage that went to the row's bot. "
        "Purple is ahead, orange behind, and 50 is even. A blank pair has no such wins."
    )
    name = links.choose("One bot against each rival", "bot", {name: name for name in names})
    colours = bot_colours(results.names)
    parts.table(
        ["Rival", ">Share %", "Standing", ">Wins of either", ">Deals"],
        [
            [
                parts.Named(pair["rival"], colours[pair["rival"]]),
                parts.percent(pair),
                _standing(pair),
                f"{pair['count']:,.0f}",
                f"{pair['deals']:,}",
            ]
            for pair in _rivals(pairs, name, names)
        ],
    )


def _rivals(pairs: pl.DataFrame, name: str, order: list[str]) -> list[dict[str, Any]]:
    own = {pair["rival"]: pair for pair in pairs.filter(pl.col("bot") == name).to_dicts()}
    return [own[rival] for rival in order if rival in own]


def _standing(pair: dict[str, Any]) -> str:
    return "ahead" if pair["low"] > 0.5 else "behind" if pair["high"] < 0.5 else "too close to call"


def _verdict(name: str, rivals: list[dict[str, Any]]) -> str:
    hardest = min(rivals, key=lambda pair: pair["value"])
    share = f"{parts.percent(hardest)}% of the wins"
    sample = f"{hardest['deals']:,} deal{'s' * (hardest['deals'] > 1)}"
    if len(rivals) == 1:
        return f"{name} takes {share} against {hardest['rival']} ({sample})."
    beaten = sum(_standing(pair) == "ahead" for pair in rivals)
    count = "all" if beaten == len(rivals) else f"{beaten or 'none'} of its"
    return (
        f"{name} is clearly ahead of {count} {len(rivals)} rivals, "
        f"and takes {share} against the hardest, {hardest['rival']} ({sample})."
    )


PAGE = RunPage("Head to head", "head-to-head", 20, show)
