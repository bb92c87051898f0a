"""Is the game fair?"""

import importlib
import importlib.util
from collections.abc import Callable

from dashboard import links, panels, parts
from dashboard.choices import bots_with_games
from dashboard.page import RunPage
from dashboard.panels import common
from sim.phrases import counted
from sim.stats.findings import FEWEST_DEALS
from sim.studies.balance.analysis import Balance
from sim.tournament.results import Results

_EVERY_BOT = "all bots"  # no bot's name has a space


def show(results: Results) -> None:
    names = [bot["bot"] for bot in bots_with_games(results) if bot["bot"] in results.manifest.labels]
    choices: dict[str, str | None] = {_EVERY_BOT: None, **{name: name for name in names}}
    balance = Balance(results, links.choose("Played by", "by", choices) if len(names) > 1 else None)
    if not (watched := balance.watched):
        parts.answer("There are no tallies to read.")
        parts.caption(
            "Deals in which a seat forfeited are left out."
            if results.manifest.watched_deals
            else "This run was stored without them. Play it anew with the same seed."
        )
        return
    _show_findings(balance, watched.deals)
    if balance.distortion:
        parts.warning(balance.distortion)
    links.choose("Topic", "topic", _topics(balance))(balance)
    parts.caption(
        f"Tallied in {counted(watched.occasions, 'game')} on {counted(watched.deals, 'deal')}, played by "
        f"{balance.who_played}. Other bots may play the game very differently."
    )


def _show_findings(balance: Balance, deals: int) -> None:
    if balance.distortion and not balance.findings:
        parts.answer("Too many games were forfeited to judge the balance.")
        return
    if not balance.findings:
        few = f" A finding takes at least {FEWEST_DEALS} deals." * (deals < FEWEST_DEALS)
        parts.answer(f"No imbalance shows beyond noise ({counted(balance.results.games_played, 'game')}).")
        parts.caption(f"As played by {balance.who_played}.{few}")
        return
    first, *others = balance.findings
    parts.answer(first.sentence)
    if others:
        items = "".join(f"<li>{parts.escaped(finding.sentence)}</li>" for finding in others)
        parts.html(f'<ul class="alea-findings">{items}</ul>')
    parts.caption(
        f"As played by {balance.who_played}. These intervals are widened so that all hold together with 99% "
        "confidence; those below are 95% each."
    )


def _topics(balance: Balance) -> dict[str, Callable[[Balance], None]]:
    panel = f"{panels.__name__}.{balance.results.game.package.rpartition('.')[2]}"
    own = importlib.import_module(panel).topics(balance) if importlib.util.find_spec(panel) else {}
    return own | common.TOPICS


PAGE = RunPage("Balance", "balance", 50, show)
