"""How does one bot do, and where does it go wrong?"""

import contextlib
from typing import Any

from dashboard import examples, links, parts, rivals, sheet, visit
from dashboard.choices import bot_link, manifests
from dashboard.diagnoses import command
from dashboard.ladders import standing
from dashboard.page import RunPage
from sim.for_pages.charts import Interval, bot_colours, distributions, duration, interval_chart
from sim.for_pages.common import AleaError, Estimate, Verdict, games_on_deals, listed, number, percent
from sim.for_pages.games import HOUSE
from sim.for_pages.ladders import placement_runs
from sim.for_pages.results import BotVersion, Manifest, Registry, Results, RunFolder, seats, versions_of
from sim.for_pages.results import run as report

Bot = dict[str, Any]
_MOST_RIVALS_DRAWN, _MOST_RUNS, _MOST_NAMED = 12, 10, 5


def show(results: Results) -> None:
    house_last = sorted(results.leaderboard.to_dicts(), key=lambda bot: bot["bot"] == HOUSE)
    schedule = results.manifest.schedule
    challenger = results.names[schedule.seating[0]] if schedule.kind == "gauntlet" else None
    bot = links.choose("Bot", "bot", {bot["bot"]: bot for bot in house_last}, challenger)
    name, colours = bot["bot"], bot_colours(results.names)
    version = dict(zip(results.manifest.labels, results.manifest.bots, strict=True)).get(name)
    parts.answer(_verdict(results, bot))
    if version and version.description:
        parts.quote(version.description)
    parts.caption(_facts(bot, version))
    if version and visit.is_service() and not sheet.current():
        _point_to_today(results, version)
    if bot["faults"]:
        _show_faults(results, bot)
    _show_rivals(results, name, colours)
    if bot["games"]:
        _show_seats(results, name, colours[name])
        _show_scores(results, bot, colours)
        examples.show_worst_losses(results, name)
    # A report is about one run, and goes to people who may see neither the store nor the bot's insides.
    if version and not sheet.current():
        examples.show_output(results, name)
        if not visit.is_service() and visit.viewer().is_organiser:  # the command is for this machine
            command.show(results, version)
        _show_versions(results, version)


def _verdict(results: Results, bot: Bot) -> Verdict:
    name, sample = bot["bot"], games_on_deals(bot["games"], bot["deals"])
    if not bot["games"]:
        return Verdict(f"{name} has not played yet")
    wins = f"wins {percent(Estimate.of(bot, 'win_share'))} of its games"
    if bot["disqualified"]:
        return Verdict(f"{name} is disqualified", f"It {wins}", sample)
    ranked = results.leaderboard["rank_low"].count()
    if bot["rank_low"] is None or ranked == 1:
        return Verdict(f"{name} {wins}", sample=sample)
    rank, elo = report.rank_range(bot["rank_low"], bot["rank_high"]), number(Estimate.of(bot, "elo"))
    return Verdict(f"{name} ranks {rank} of {ranked}", f"It has {elo} Elo, and {wins}", sample)


def _facts(bot: Bot, version: BotVersion | None) -> str:
    if version is None:
        return "The house plays by the game's own rules. It is rated, but has no rank."
    seconds = bot["seconds_a_decision"]
    facts = [
        "Built in" if version.builtin else version.author and f"By {version.author}",
        f"Version {version.short_version}",
        seconds and f"Thinks {duration(seconds)} for each decision",
        None if bot["faults"] else "No faults",
        bot["flag"] and f"Rating: {bot['flag']}",
    ]
    return " · ".join(filter(None, facts))


def _point_to_today(results: Results, bot: BotVersion) -> None:
    """A run's field is that of its day."""
    if not (bot.builtin or bot.author):
        return
    manifest = results.manifest
    try:
        current = [entry.bot for entry in Registry(results.folder.store).standing(manifest.game)]
    except AleaError:
        return  # the list of versions explains it
    bots = zip(manifest.labels, manifest.bots, strict=True)
    gone = [label for label, each in bots if each.author and each not in current]
    since = f" Replaced or retired since then: {listed(gone, _MOST_NAMED)}." if gone else ""
    parts.note(
        f"This page is about this run only.{since} For the record against today's field, see ",
        parts.Link(f"the page of {bot.label}", standing.link(bot, manifest.players)),
        ".",
    )


def _show_faults(results: Results, bot: Bot) -> None:
    parts.heading("Faults")
    kinds = report.fault_counts(report.fault_kinds(results, bot["bot"]))
    parts.text(f"It forfeited {bot['faults']:,} of {bot['games']:,} games ({kinds}). Here are some:")
    examples.show_faults(results, bot["bot"])


def _show_rivals(results: Results, name: str, colours: dict[str, str]) -> None:
    if not (pairs := rivals.rivals_of(results, name)):
        return
    parts.heading("By opponent")
    shares = [
        Interval(pair["rival"], percent(Estimate.of(pair)), colours[pair["rival"]], "win")
        for pair in pairs[:_MOST_RIVALS_DRAWN]
    ]
    parts.chart(interval_chart(shares, "Its share of the two bots' wins", 50))
    if len(shares) < len(pairs):
        parts.caption(f"The chart shows the best {len(shares)} of its {len(pairs)} rivals.")
    rivals.show_table(results, pairs)


def _show_seats(results: Results, name: str, colour: str) -> None:
    parts.heading("By seat")
    rows = results.bots_by_seat().filter(bot=name).to_dicts()
    if not (shares := {seats.name(results, row["seat"]): Estimate.of(row) for row in rows}):
        parts.caption("This run holds no count of this bot's wins by seat.")
        return
    drawn = [Interval(seat, percent(share), colour) for seat, share in shares.items()]
    parts.chart(interval_chart(drawn, "Share of its games won"))
    cells = [(seat, percent(share), share.occasions, share.deals) for seat, share in shares.items()]
    parts.table(["Seat", ">Wins %", ">Games", ">Deals"], cells, "wins-by-seat")


def _show_scores(results: Results, bot: Bot, colours: dict[str, str]) -> None:
    unit, shares = results.game.score_name, results.score_distribution().filter(bot=bot["bot"])
    parts.heading("Scores")
    parts.text(f"It scores {number(Estimate.of(bot, 'mean_score'), 2)} {unit} in an average game.")
    parts.chart(distributions([bot], shares, colours, unit))
    with parts.folded("As a table"):
        rows = [[each["score"], percent(Estimate.of(each)), each["count"]] for each in shares.to_dicts()]
        parts.table([f">{unit.capitalize()}", ">Share of games %", ">Of games"], rows, "scores")


def _placements(results: Results, versions: list[BotVersion]) -> dict[str, Manifest]:
    store, found = results.folder.store, {}
    with contextlib.suppress(AleaError):  # a run's page must open without the service's records
        for run in placement_runs(store, versions, results.manifest.players).values():
            found[run] = RunFolder(store, run).manifest
    return found


def _show_versions(results: Results, bot: BotVersion) -> None:
    parts.heading("Versions")
    try:
        registered = Registry(results.folder.store).versions()
    except AleaError as error:
        registered = []
        parts.warning(str(error))
    runs = {name: manifest for name, manifest in manifests(results.folder.store).items() if manifest}
    own = [entry.bot for entry in registered if entry.identity == (bot.game, bot.author, bot.name)]
    runs |= _placements(results, own) | {results.name: results.manifest}  # these may be unlisted
    versions = versions_of(bot, registered, runs)
    rows: list[list[parts.Cell]] = []
    for version in versions:
        code = version.bot.short_version + (" (this one)" if version.bot.version == bot.version else "")
        about = [code, f"{version.first_seen.astimezone():%Y-%m-%d %H:%M}", version.standing]
        played = [parts.Link(run, bot_link(run, label)) for run, label in version.runs[:_MOST_RUNS]]
        rows += [[*about, run] for run in played] or [[*about, "no run yet"]]
    parts.table(["Version", "First seen", "In the registry", "Played in"], rows, "versions")
    if any(len(version.runs) > _MOST_RUNS for version in versions):
        parts.caption(f"Only the latest {_MOST_RUNS} runs of a version are listed.")
    if len(versions) > 1:
        parts.caption(
            "Ratings from different runs are not comparable. To compare two versions, use alea duel."
        )


PAGE = RunPage("Bots", "bot", 25, show)
