"""Who is the strongest?"""

from dashboard import parts
from dashboard.choices import bot_cells, choose_bots
from dashboard.page import RunPage
from sim.for_pages.charts import duration, of_run
from sim.for_pages.common import Estimate, Number, number
from sim.for_pages.results import CENTRE, Results, by_thinking_time, order_stands_since, run

_BEST = 10  # in a large field, some two neighbours always change places


def show(results: Results) -> None:
    parts.answer(run.verdict(results))
    drawn = choose_bots(results)
    parts.chart(of_run.ranking(results, drawn))
    parts.table(*run.leaderboard(results, bot_cells(results).__getitem__))
    parts.caption(
        f"Elo measures strength. The average bot has {CENTRE:.0f}, and a bot that is 100 Elo ahead wins 1.8 "
        "times as often at the same table. A rank such as 2-3 means that the games cannot tell those places "
        "apart. A bot that has two seats in a game has played two games."
    )
    if results.leaderboard["rank_low"].count() > 1:
        _show_settling(results, drawn)
        _show_thinking(results, drawn)


def _show_settling(results: Results, drawn: list[str]) -> None:
    parts.heading("How the ratings settled")
    if not (chart := of_run.settling(results, drawn)):
        parts.text("There are too few games to tell.")
        return
    since = order_stands_since(results.rating_history, _BEST)
    ranked = results.leaderboard["rank_low"].count()
    order = f"The order of the best {_BEST}" if ranked > _BEST else "The order"
    if since < results.games_played:
        parts.text(f"{order} has stayed the same since the first {since:,} games.")
    else:
        parts.text(
            f"{order} still changed at the last point. Bots that share a rank may go on changing places."
        )
    parts.chart(chart)
    parts.caption("Each point is the rating from all games until then. Its band shows how uncertain it is.")
    cells = bot_cells(results)
    rows = [
        [bot["played"], cells[bot["bot"]], number(Estimate.of(bot, "elo")), bot["games"]]
        for bot in of_run.settling_rows(results, drawn).to_dicts()
    ]
    with parts.folded("As a table"):
        parts.table([">Games of the run", "Bot", ">Elo", ">Its games"], rows, "settling")


def _show_thinking(results: Results, drawn: list[str]) -> None:
    timed = by_thinking_time(results.leaderboard)
    if not (chart := of_run.thinking_time(results, drawn)):
        return
    parts.heading("Strength against thinking time")
    quickest, best = timed.row(0, named=True), timed.filter("is_frontier").row(-1, named=True)
    best_time, least_time = (duration(bot["seconds_a_decision"]) for bot in (best, quickest))
    thinks = f"{best['bot']}, the highest rated, thinks {best_time} for each decision"
    if best == quickest:
        parts.text(f"{thinks}, and no bot is quicker.")
    else:
        parts.text(f"{thinks}. The quickest, {quickest['bot']}, thinks {least_time}.")
    parts.chart(chart)
    parts.caption(
        "The dotted line joins the bots that are stronger than every quicker bot. Times depend on the "
        "machine and on its load, so only large differences count. "
        "Built-in bots are timed on a sample of positions."
    )
    cells = bot_cells(results)
    rows: list[list[parts.Cell]] = []
    for bot in timed.to_dicts():
        microseconds = Number(bot["seconds_a_decision"] * 1e6, 3)
        rows.append([cells[bot["bot"]], microseconds, bot["decisions"], number(Estimate.of(bot, "elo"))])
    with parts.folded("As a table"):
        parts.table(["Bot", ">Microseconds for each decision", ">Decisions", ">Elo"], rows, "thinking-time")


PAGE = RunPage("Ranking", "ranking", 10, show)
