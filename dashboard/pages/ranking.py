"""Who is the strongest?"""

from dashboard import parts
from dashboard.charts.intervals import Interval, interval_chart
from dashboard.choices import choose_bots
from dashboard.page import RunPage
from dashboard.theme import bot_colours
from sim.stats.ratings import CENTRE
from sim.tournament import report
from sim.tournament.results import Results


def show(results: Results) -> None:
    colours = bot_colours(results.names)
    parts.answer(report.verdict(results))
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
        for bot in choose_bots(results)
        if bot["elo"] is not None
    ]
    if ratings and len(results.names) > 1:
        parts.chart(interval_chart(ratings, "Elo, with its 95% interval", reference=CENTRE))
    parts.table(
        ["Rank", "Bot", ">Elo", ">Wins %", f">Mean {results.game.score_name}", ">Games", ">Faults", "Note"],
        [
            [
                report.rank_range(bot["rank_low"], bot["rank_high"]),
                parts.Named(bot["bot"], colours[bot["bot"]]),
                parts.estimate(bot, "elo"),
                parts.percent(bot, "win_share"),
                parts.estimate(bot, "mean_score", 2),
                f"{bot['games']:,}",
                f"{bot['faults']:,}" if bot["faults"] else "",
                bot["flag"] or "",
            ]
            for bot in results.leaderboard.to_dicts()
        ],
    )
    parts.caption(
        f"Ratings are centred on {CENTRE:.0f}, and a bot that is 100 Elo ahead wins 1.8 times as often "
        "at the same table. A rank such as 2-3 means that the games cannot tell those places apart. "
        "Wins and games are counted per seat played."
    )


PAGE = RunPage("Ranking", "ranking", 10, show)
