"""Who is the strongest?"""

import polars as pl

from dashboard import parts
from dashboard.charts.intervals import Interval, interval_chart
from dashboard.charts.ratings import duration, settling_chart, thinking_chart
from dashboard.choices import bot_cells, choose_bots
from dashboard.page import RunPage
from dashboard.theme import bot_colours
from sim.reports import run
from sim.stats.progress import by_thinking_time, order_stands_since
from sim.stats.ratings import CENTRE
from sim.tournament.results import Results

_BEST = 10  # in a large field, some two neighbours always change places


def show(results: Results) -> None:
    colours = bot_colours(results.names)
    parts.answer(run.verdict(results))
    drawn = choose_bots(results)
    ratings = [
        Interval(
            bot["bot"],
            bot["elo"],
            bot["elo_low"],
            bot["elo_high"],
            colours[bot["bot"]],
            text=parts.estimate(bot, "elo"),
            sample=f"{bot['games']:,} games on {bot['deals']:,} deals",
        )
        for bot in drawn
        if bot["elo"] is not None
    ]
    if ratings and len(results.names) > 1:
        parts.chart(interval_chart(ratings, "Elo, with its 95% interval", reference=CENTRE))
    _show_table(results)
    if results.leaderboard["rank_low"].count() > 1:
        is_drawn = pl.col("bot").is_in([bot["bot"] for bot in drawn])
        _show_settling(results, is_drawn, colours)
        _show_thinking(results, is_drawn, colours)


def _show_table(results: Results) -> None:
    cells = bot_cells(results)
    parts.table(
        ["Rank", "Bot", ">Elo", ">Wins %", f">Mean {results.game.score_name}", ">Games", ">Faults", "Note"],
        [
            [
                run.rank_range(bot["rank_low"], bot["rank_high"]),
                cells[bot["bot"]],
                parts.estimate(bot, "elo"),
                parts.percent(bot, "win_share"),
                parts.estimate(bot, "mean_score", 2),
                f"{bot['games']:,}",
                f"{bot['faults']:,}" if bot["faults"] else "",
                bot["flag"] or "",
            ]
            for bot in results.leaderboard.to_dicts()
        ],
        "ranking",
    )
    parts.caption(
        f"Ratings are centred on {CENTRE:.0f}, and a bot that is 100 Elo ahead wins 1.8 times as often "
        "at the same table. A rank such as 2-3 means that the games cannot tell those places apart. "
        "Wins and games are counted per seat played."
    )


def _show_settling(results: Results, is_drawn: pl.Expr, colours: dict[str, str]) -> None:
    parts.heading("How the ratings settled")
    history = results.rating_history
    drawn = history.filter(is_drawn).drop_nulls(["elo_low", "elo_high"])
    if drawn["played"].n_unique() < 2:
        parts.text("There are too few games to tell.")
        return
    since = order_stands_since(history, _BEST)
    order = "The order" + f" of the best {_BEST}" * (results.leaderboard["rank_low"].count() > _BEST)
    if since < results.games_played:
        parts.text(f"{order} has not changed from point to point since {since:,} games.")
    else:
        parts.text(
            f"{order} still changed at the last point. Bots that share a rank may go on changing places."
        )
    parts.chart(settling_chart(drawn, colours))
    parts.caption("Each point rates all games until then, and its band is the 95% interval.")
    cells = bot_cells(results)
    with parts.folded("As a table"):
        parts.table(
            [">Games of the run", "Bot", ">Elo", ">Its games"],
            [
                [f"{bot['played']:,}", cells[bot["bot"]], parts.estimate(bot, "elo"), f"{bot['games']:,}"]
                for bot in drawn.to_dicts()
            ],
            "settling",
        )


def _show_thinking(results: Results, is_drawn: pl.Expr, colours: dict[str, str]) -> None:
    timed = by_thinking_time(results.leaderboard)
    if len(drawn := timed.filter(is_drawn)) < 2:
        return
    parts.heading("Strength against thinking time")
    quickest, best = timed.row(0, named=True), timed.filter("is_frontier").row(-1, named=True)
    thinks = f"{best['bot']}, the highest rated, thinks {duration(best['seconds_a_decision'])} a decision"
    if best == quickest:
        parts.text(f"{thinks}, and no bot is quicker.")
    else:
        parts.text(f"{thinks}; the quickest, {quickest['bot']}, {duration(quickest['seconds_a_decision'])}.")
    parts.chart(thinking_chart(drawn, colours))
    parts.caption(
        "The dotted line joins the bots that no quicker one outranks. Times depend on the machine and on its "
        "load, so only large differences count. Built-in bots are timed on a sample of positions."
    )
    cells = bot_cells(results)
    with parts.folded("As a table"):
        parts.table(
            ["Bot", ">Microseconds a decision", ">Decisions", ">Elo"],
            [
                [
                    cells[bot["bot"]],
                    f"{bot['seconds_a_decision'] * 1e6:,.3f}",
                    f"{bot['decisions']:,}",
                    parts.estimate(bot, "elo"),
                ]
                for bot in timed.to_dicts()
            ],
            "thinking-time",
        )


PAGE = RunPage("Ranking", "ranking", 10, show)
