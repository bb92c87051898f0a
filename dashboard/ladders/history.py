"""How one bot's rating has moved, over all of its versions."""

from datetime import UTC, datetime
from itertools import groupby

from dashboard import parts
from sim.for_pages.charts import history_chart
from sim.for_pages.common import Estimate, Store, number
from sim.for_pages.service import Rung, history


def show(store: Store, players: int, rung: Rung, colour: str) -> None:
    bot = rung.bot
    if bot.description:
        parts.quote(bot.description)
    if not (points := history(store, bot.game, players, bot.author, bot.name)):
        parts.caption("It has never had a rating on this ladder.")
        return
    versions = [list(own) for _, own in groupby(points, key=lambda point: point["version"])]
    parts.chart(history_chart(versions, max(datetime.now(UTC), points[-1]["time"]), colour))
    parts.caption(
        "A dotted line marks a new version, and the band shows how sure the rating is (a 95% interval). "
        "The rating also moves a little when other bots come and go, because they play against this one."
    )
    rows: list[list[parts.Cell]] = []
    for own in reversed(versions):
        first_rated, last = f"{own[0]['time'].astimezone():%Y-%m-%d %H:%M}", own[-1]
        rows.append([last["version"][:8], first_rated, number(Estimate.of(last, "elo")), last["games"]])
    parts.table(["Version", "First rated", ">Latest Elo", ">Games"], rows, "versions")
