"""Is the game fair?"""

from dashboard import links, panels, parts
from dashboard.by_game import own_module
from dashboard.choices import bots_with_games
from dashboard.page import RunPage
from dashboard.panels import common
from sim.for_pages.common import games_on_deals
from sim.for_pages.results import Balance, Results
from sim.for_pages.results import balance as report

_EVERY_BOT = "all bots"  # no bot's name has a space


def show(results: Results) -> None:
    names = [bot["bot"] for bot in bots_with_games(results) if bot["bot"] in results.manifest.labels]
    choices: dict[str, str | None] = {_EVERY_BOT: None, **{name: name for name in names}}
    balance = Balance(results, links.choose("Played by", "by", choices) if len(names) > 1 else None)
    if not (sample := balance.sample):
        parts.answer("This run has no counts to judge the balance by.")
        parts.caption(
            "Deals in which a seat forfeited are left out."
            if results.manifest.watched_deals
            else "It was stored without them. Play it again with the same seed."
        )
        return
    parts.answer(report.verdict(balance))
    findings = report.findings(balance)
    if len(findings) > 1:
        parts.bullets(map(str, findings[1:]), "alea-findings")
    parts.caption(
        f"Played by {report.who_played(balance)}. Other bots may play the game very differently. ",
        report.CERTAINTY if findings else "",
    )
    if balance.has_many_forfeits:
        parts.warning(report.forfeits_warning(balance))
    own = own_module(panels.__name__, results.game)
    topics = own.topics(balance) if own else {}
    links.choose("Topic", "topic", topics | common.TOPICS)(balance)
    parts.caption(f"Counted in {games_on_deals(sample.occasions, sample.deals)}.")


PAGE = RunPage("Balance", "balance", 50, show)
