"""Who beats whom, and is it what the ratings predict?"""

from itertools import pairwise
from typing import Any

import polars as pl

from dashboard import links, parts
from dashboard.choices import bot_cells, bots_with_games, choose_bots
from dashboard.page import RunPage
from dashboard.rivals import rivals_of, show_table, standing
from sim.for_pages.charts import of_run, surprise_map
from sim.for_pages.common import Estimate, Verdict, counted, listed, percent
from sim.for_pages.results import FALSE_ALARMS, Results

_MOST_CYCLES = 5


def show(results: Results) -> None:
    pairs = results.matchups
    met = set(pairs["bot"].unique())
    names = [bot["bot"] for bot in bots_with_games(results) if bot["bot"] in met]
    if not names:
        parts.answer("There is nothing to compare: no game between two different bots has had a winner.")
        return
    parts.answer(_cycle_verdict(results) if results.cycles else _verdict(names[0], results))
    drawn = choose_bots(results)
    parts.chart(of_run.head_to_head(results, drawn))
    parts.caption(
        "Take the games in which both bots played and one of them won. The number is the percentage "
        "of those that the row's bot won. "
        "Purple is ahead, orange behind, and 50 is even. A blank pair has no such games."
    )
    name = links.choose("One bot against each rival", "bot", {name: name for name in names})
    show_table(results, rivals_of(results, name))
    if len(names) > 2:  # two ratings always fit their one pair
        _show_surprises(pairs.drop_nulls("predicted"), drawn)
        _show_cycles(results)


def _verdict(name: str, results: Results) -> Verdict:
    rivals = rivals_of(results, name)
    hardest = min(rivals, key=lambda pair: pair["value"])
    share, sample = f"{percent(Estimate.of(hardest))} of the wins", counted(hardest["deals"], "deal")
    if len(rivals) == 1:
        return Verdict(f"{name} takes {share} against {hardest['rival']}", sample=sample)
    beaten = sum(standing(pair) == "ahead" for pair in rivals)
    count = "all" if beaten == len(rivals) else f"{beaten or 'none'} of its"
    detail = f"Against the hardest, {hardest['rival']}, it takes {share}"
    return Verdict(f"{name} is clearly ahead of {count} {len(rivals)} rivals", detail, sample)


def _steps(results: Results, cycle: list[str]) -> list[dict[str, Any]]:
    steps = pairwise([*cycle, cycle[0]])
    return [results.matchups.filter(bot=bot, rival=rival).row(0, named=True) for bot, rival in steps]


def _cycle_verdict(results: Results) -> Verdict:
    steps = _steps(results, results.cycles[0])
    narrowest = min(steps, key=lambda pair: pair["value"])
    beats = listed([f"{pair['bot']} beats {pair['rival']}" for pair in steps])
    detail = f"In the closest of these pairs, the winner takes {percent(Estimate.of(narrowest))} of the wins"
    return Verdict(f"Rock, paper, scissors: {beats}", detail, counted(narrowest["deals"], "deal"))


def _show_surprises(judged: pl.DataFrame, drawn: list[str]) -> None:
    if judged.is_empty():
        return
    parts.heading("Against what Elo predicts")
    surprises, tested = judged.filter(pl.col("surprise") > 0), counted(len(judged) // 2, "pair")
    if surprises.is_empty():
        parts.text(f"The ratings predict the results well: none of the {tested} clearly differs from them.")
    else:
        top = max(surprises.to_dicts(), key=lambda pair: pair["value"] - pair["predicted"])
        parts.text(
            f"The ratings are clearly wrong about {len(surprises):,} of {tested}. Most of all, {top['bot']} "
            f"takes {percent(Estimate.of(top))} of the wins against {top['rival']}, where they predict "
            f"{top['predicted']:.1%} ({counted(top['deals'], 'deal')})."
        )
    among_drawn = judged.filter(pl.col("bot").is_in(drawn), pl.col("rival").is_in(drawn))
    if not among_drawn.is_empty():
        parts.chart(surprise_map(drawn, among_drawn))
        parts.caption(
            "The row's share of the wins minus the predicted share, in percentage points. Only clear gaps "
            f"have a colour and a star. Luck alone would mark a pair in at most {FALSE_ALARMS:.0%} of runs."
        )


def _show_cycles(results: Results) -> None:
    parts.heading("Rock, paper, scissors")
    if not results.cycles:
        parts.text("No cycle was found. In a cycle, A clearly beats B, B beats C, and C beats A.")
        return
    cycles, cells = results.cycles[:_MOST_CYCLES], bot_cells(results)
    some = "" if cycles == results.cycles else f" These are {len(cycles)} of {len(results.cycles):,} found."
    parts.text(f"In a cycle each bot clearly beats the next, so no ranking is right for all of them.{some}")
    rows: list[list[parts.Cell]] = [
        [place, cells[pair["bot"]], cells[pair["rival"]], percent(Estimate.of(pair)), pair["deals"]]
        for place, cycle in enumerate(cycles, 1)
        for pair in _steps(results, cycle)
    ]
    parts.table([">Cycle", "Bot", "Beats", ">Share of wins %", ">Deals"], rows, "cycles")


PAGE = RunPage("Head to head", "head-to-head", 20, show)
