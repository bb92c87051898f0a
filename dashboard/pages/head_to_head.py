"""Who beats whom, and is it what the ratings predict?"""

from itertools import pairwise
from typing import Any

import polars as pl

from dashboard import links, parts
from dashboard.charts.heat_map import heat_map, surprise_map
from dashboard.choices import bot_cells, bots_with_games, choose_bots
from dashboard.page import RunPage
from dashboard.rivals import rivals_of, show_table, standing
from sim.reports.run import counted
from sim.stats.matchups import FALSE_ALARMS
from sim.tournament.results import Results

_MOST_CYCLES = 5


def show(results: Results) -> None:
    pairs = results.matchups
    met = set(pairs["bot"].unique())
    names = [bot["bot"] for bot in bots_with_games(results) if bot["bot"] in met]
    if not names:
        parts.answer("There is nothing to compare: no two different bots have contested a win.")
        return
    parts.answer(_cycle_verdict(results) if results.cycles else _verdict(names[0], results))
    drawn = [bot["bot"] for bot in choose_bots(results)]
    among_drawn = pairs.filter(pl.col("bot").is_in(drawn), pl.col("rival").is_in(drawn))
    parts.chart(heat_map(drawn, among_drawn))
    parts.caption(
        "Of the wins that went to either bot where both sat, the percentage that went to the row's bot. "
        "Purple is ahead, orange behind, and 50 is even. A blank pair has no such wins."
    )
    name = links.choose("One bot against each rival", "bot", {name: name for name in names})
    show_table(results, rivals_of(results, name))
    if len(names) > 2:  # two ratings always fit their one pair
        _show_surprises(pairs, drawn, among_drawn.drop_nulls("predicted"))
        _show_cycles(results)


def _verdict(name: str, results: Results) -> str:
    rivals = rivals_of(results, name)
    hardest = min(rivals, key=lambda pair: pair["value"])
    share, sample = f"{parts.percent(hardest)}% of the wins", counted(hardest["deals"], "deal")
    if len(rivals) == 1:
        return f"{name} takes {share} against {hardest['rival']} ({sample})."
    beaten = sum(standing(pair) == "ahead" for pair in rivals)
    count = "all" if beaten == len(rivals) else f"{beaten or 'none'} of its"
    return (
        f"{name} is clearly ahead of {count} {len(rivals)} rivals, "
        f"and takes {share} against the hardest, {hardest['rival']} ({sample})."
    )


def _steps(results: Results, cycle: list[str]) -> list[dict[str, Any]]:
    steps = pairwise([*cycle, cycle[0]])
    return [results.matchups.filter(bot=bot, rival=rival).row(0, named=True) for bot, rival in steps]


def _cycle_verdict(results: Results) -> str:
    steps = _steps(results, results.cycles[0])
    narrowest = min(steps, key=lambda pair: pair["value"])
    *first, last = (f"{pair['bot']} beats {pair['rival']}" for pair in steps)
    return (
        f"Rock, paper, scissors: {', '.join(first)}, and {last}. The narrowest of these takes "
        f"{parts.percent(narrowest)}% of the wins ({counted(narrowest['deals'], 'deal')})."
    )


def _show_surprises(pairs: pl.DataFrame, drawn: list[str], predicted: pl.DataFrame) -> None:
    judged = pairs.drop_nulls("predicted")
    if judged.is_empty():
        return
    parts.heading("Against what Elo predicts")
    surprises, tested = judged.filter(pl.col("surprise") > 0), counted(len(judged) // 2, "pair")
    if surprises.is_empty():
        parts.text(f"The ratings fit: of {tested}, none differs from its prediction beyond noise.")
    else:
        top = max(surprises.to_dicts(), key=lambda pair: pair["value"] - pair["predicted"])
        parts.text(
            f"The ratings miss {len(surprises):,} of {tested} by more than noise. Most of all, {top['bot']} "
            f"takes {parts.percent(top)}% of the wins against {top['rival']}, where they predict "
            f"{top['predicted']:.1%} ({counted(top['deals'], 'deal')})."
        )
    if not predicted.is_empty():
        parts.chart(surprise_map(drawn, predicted))
        parts.caption(
            "The row's share of the wins less the predicted one, in points. Only gaps beyond noise have a "
            f"colour and a star: the chance that noise alone marks any pair is {FALSE_ALARMS:.0%} at most."
        )


def _show_cycles(results: Results) -> None:
    parts.heading("Rock, paper, scissors")
    if not results.cycles:
        parts.text(
            "No cycle is beyond noise: no chain of bots, each surely beating the next, comes full circle."
        )
        return
    cycles, cells = results.cycles[:_MOST_CYCLES], bot_cells(results)
    some = f" These are {len(cycles)} of {len(results.cycles):,} found." * (cycles != results.cycles)
    parts.text(f"In a cycle each bot surely beats the next, so no ranking can do justice to all.{some}")
    parts.table(
        [">Cycle", "Bot", "Beats", ">Share %", ">Deals"],
        [
            [str(number), cells[pair["bot"]], cells[pair["rival"]], parts.percent(pair), f"{pair['deals']:,}"]
            for number, cycle in enumerate(cycles, 1)
            for pair in _steps(results, cycle)
        ],
        "cycles",
    )


PAGE = RunPage("Head to head", "head-to-head", 20, show)
