"""How one bot's rating has moved, and each of its versions."""

from datetime import UTC, datetime
from itertools import groupby

from dashboard import links, parts
from sim.for_pages.charts import history_chart
from sim.for_pages.common import Estimate, Store, number
from sim.for_pages.ladders import placement_runs
from sim.for_pages.results import BotVersion, Registry, versions_of
from sim.for_pages.service import history


def show(store: Store, players: int, bot: BotVersion, colour: str) -> None:
    parts.heading("History")
    if points := history(store, bot.game, players, bot.author, bot.name):
        stretches = [list(own) for _, own in groupby(points, key=lambda point: point["version"])]
        parts.chart(history_chart(stretches, max(datetime.now(UTC), points[-1]["time"]), colour))
        parts.caption(
            "A dotted line marks a new version, and the band shows how sure the rating is (a 95% interval). "
            "The rating also moves when other bots come and go, because it is measured against them."
        )
    else:
        parts.caption("It has never had a rating on this ladder.")
    if bot.builtin:
        return
    versions = versions_of(bot, Registry(store).versions(), {})
    runs = placement_runs(store, [each.bot for each in versions], players)
    rows: list[list[parts.Cell]] = []
    for version in versions:
        rated: list[parts.Cell] = ["", "", ""]
        if own := [point for point in points if point["version"] == version.bot.version]:
            first, last = own[0]["time"].astimezone(), own[-1]
            rated = [f"{first:%Y-%m-%d %H:%M %Z}", number(Estimate.of(last, "elo")), last["games"]]
        run = runs.get(version.bot.version)
        placement = parts.Link("see its games", links.link_to("bot", run=run)) if run else ""
        rows.append([version.bot.short_version, version.standing, *rated, placement])
    parts.table(["Version", "State", "First rated", ">Latest Elo", ">Games", "Placement"], rows, "versions")
