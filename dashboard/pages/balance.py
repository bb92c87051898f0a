"""Is the game fair?"""

from dashboard import links, panels, parts
from dashboard.by_game import own_module
from dashboard.choices import bots_with_games, read_folder
from dashboard.page import RunPage
from dashboard.panels import common, report_card
from sim.for_pages.common import games_on_deals
from sim.for_pages.results import Balance, Results
from sim.for_pages.results import balance as report

_EVERY_BOT = "all bots"  # no bot's name has a space


def show(results: Results) -> None:
    balance = _choose_players(results)
    if weak := report.weak_play(balance.results.manifest):
        parts.warning(weak)
    parts.answer(report.summary(balance))
    who = report.who_played(balance.results.manifest)
    source = (
        f", in the run {balance.results.name}, which has the same rules"
        if balance.results is not results
        else ""
    )
    only = f" Only the games of {balance.bot} are counted." if balance.bot else ""
    parts.caption(f"Played by {who}{source}.{only} Seats are numbered from 0. {report.RANGES}")
    if balance.has_many_forfeits:
        parts.warning(report.forfeits_warning(balance))
    own = own_module(panels.__name__, results.game)
    sample = balance.sample
    topics = (own.topics(balance) if own else {}) | common.TOPICS if sample else {}
    details = common.DETAILS | (own.details(balance) if own else {}) if sample else {}
    report_card.show(balance, details)
    report_card.show_next_steps(balance)
    if not sample:
        parts.caption(
            "There are no charts, because deals in which a seat forfeited are left out."
            if balance.results.manifest.watched_deals
            else "This run was stored without the counts for the charts. Play it again with the same seed."
        )
        return
    parts.html(f'<h2 class="alea-heading {links.ANCHOR}">In detail</h2>')
    leading = details.get(balance.flaws[0].topic) if balance.flaws else None
    links.choose("Topic", report_card.TOPIC_KEY, topics, leading)(balance)
    parts.caption(f"Counted in {games_on_deals(sample.occasions, sample.deals)}. {report.CERTAINTY}")


def _choose_players(results: Results) -> Balance:
    """Strong play comes first, also where it is another run's."""
    whole = Balance(results, read=read_folder)
    choices = {_EVERY_BOT: whole}
    if not whole.is_strong_play and (strong := whole.companions.played_by(results.game.coach)):
        choices = {f"{results.game.coach} alone": Balance(strong, read=read_folder), **choices}
    names = [bot["bot"] for bot in bots_with_games(results) if bot["bot"] in results.manifest.labels]
    if len(names) > 1:
        choices |= {name: Balance(results, name, read_folder) for name in names}
    return links.choose("Played by", "by", choices) if len(choices) > 1 else whole


PAGE = RunPage("Balance", "balance", 50, show)
