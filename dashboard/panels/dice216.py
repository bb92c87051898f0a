"""The topics of 216."""

from collections import Counter
from collections.abc import Callable
from typing import cast

from dashboard import parts
from dashboard.panels.cells import sample, share_table
from sim.for_pages.charts import BLUE, GREY, ORANGE, Point, bars, points
from sim.for_pages.common import Number, number, percent
from sim.for_pages.dice216 import Options, lab
from sim.for_pages.results import CARDS, SEATS, Balance

_COLOURS = {lab.TOO_MANY: ORANGE, lab.TOO_FEW: BLUE, "": GREY}


def topics(balance: Balance) -> dict[str, Callable[[Balance], None]]:
    found = {"Cards": cards, "Help cards": help_cards, "Turns and endings": turns}
    return found | ({"Solo": solo} if balance.players == 1 else {})


def details(balance: Balance) -> dict[str, str]:
    return {CARDS: "Cards", SEATS: "Solo"} if balance.players == 1 else {CARDS: "Cards"}


def cards(balance: Balance) -> None:
    deck = cast(Options, balance.options).deck
    priced = sorted(lab.priced_cards(balance.tallies, deck), key=lambda card: -card.points_yield.value)
    flaw_of = {card.row: card.flaw for card in lab.priced_cards(balance.sure, deck)}
    flaws = Counter(flaw_of.values())
    parts.heading(
        f"Of {len(priced)} kinds of card, {flaws[lab.TOO_MANY] or 'none'} surely give too many points "
        f"for their difficulty, and {flaws[lab.TOO_FEW] or 'none'} too few."
    )
    extremes = priced[:1] + priced[-1:]
    shown = [
        Point(card.objective.label, card.chance_in_turn, ratio, _COLOURS[flaw_of[card.row]], card in extremes)
        for card in priced
        if (ratio := card.relative_yield)
    ]
    titles = ("Exact chance to meet it in a turn", "What it earns, where a typical card earns 1")
    parts.chart(points(shown, titles, (1 / lab.FAIR_WITHIN, lab.FAIR_WITHIN)))
    parts.caption(
        "What a card earns is counted in points for each turn that it is on the table. A card that is surely "
        "above the grey band gives too many points (orange), and one below it too few (blue). The exact "
        "chances are for a player who aims at that card and has no help cards."
    )
    parts.table(
        [
            *(
                "Card",
                ">Points",
                ">At once %",
                ">In a turn %",
                ">Claimed %",
                ">Wait, turns",
                ">Earns, typical = 1",
            ),
            *("Gives", ">Turns"),
        ],
        [
            [
                card.objective.label,
                card.objective.points,
                *(Number(100 * chance, 1) for chance in (card.chance_at_once, card.chance_in_turn)),
                percent(card.taken),
                number(card.wait, 2),
                number(card.relative_yield, 2),
                flaw_of[card.row],
                sample(card.claim_rate),
            ]
            for card in priced
        ],
        "cards",
    )
    parts.caption(
        "Claimed is how often a player took the card once it was on the table. "
        "Wait is how many turns it lay there for each claim."
    )


def help_cards(balance: Balance) -> None:
    uses = lab.help_uses(balance.tallies)
    gains = dict(sorted(((use.name, use.gain) for use in uses if use.gain), key=lambda item: -item[1].value))
    if gains:
        parts.heading(lab.best_help(balance.sure))
        parts.chart(bars(gains, ("", "Points gained each time"), as_percent=False))
        parts.caption(
            "The gain is the points claimed, minus the most that the dice were worth before any help "
            "card. A bot chooses when to play a card, so a card that it seldom plays can still gain a lot."
        )
    else:
        parts.heading("No help card was played.")
    if uses:
        rows = [
            (use.name, percent(use.played), sample(use.played), number(use.gain, 2), sample(use.gain))
            for use in uses
        ]
        headings = ["Help card", ">Played %", ">Held", ">Points gained each time", ">Plays"]
        parts.table(headings, rows, "help-cards")


def turns(balance: Balance) -> None:
    tallies = balance.tallies
    parts.heading(
        f"{percent(tallies.share('perfect'))} of the turns are perfect, "
        f"and an average turn scores {number(tallies.mean('turn_points'), 2)} points."
    )
    shares = {
        "Turns with a claim": tallies.share("turn_claim"),
        "Turns with a perfect claim": tallies.share("perfect"),
        "Perfect claims that take a help card, not the bonus points": tallies.share("bonus_help"),
    }
    rows = [(name, percent(each), sample(each)) for name, each in shares.items() if each]
    parts.table(["", ">Share %", ">Of"], rows, "turns")
    endings = lab.endings(tallies)
    usual = max(endings, key=lambda way: endings[way].value)
    parts.heading(f"{percent(endings[usual])} of the games end because {usual}.")
    parts.chart(bars(endings, ("", "Games")))
    share_table(endings, ("A game ends because", "Share", "Games"), "endings")


def solo(balance: Balance) -> None:
    results, gap = balance.results, balance.tallies.mean("house_gap")
    parts.heading(
        f"The player beats the house in {percent(lab.solo_wins(balance.tallies))} of the games. "
        f"On average, its score minus the house's is {number(gap, 1)} points."
    )
    each = {name: balance.tallies.of(bot) for bot, name in enumerate(results.manifest.labels)}
    wins = {name: won for name, tallies in each.items() if (won := lab.solo_wins(tallies))}
    wins = dict(sorted(wins.items(), key=lambda item: -item[1].value))
    parts.chart(bars(dict(list(wins.items())[:10]), ("", "Games won"), reference=0.5))
    gaps = {name: number(each[name].mean("house_gap"), 1) for name in wins}
    rows = [(name, percent(won), gaps[name], sample(won)) for name, won in wins.items()]
    parts.table(["Bot", ">Wins %", ">Score minus the house's", ">Games"], rows, "solo")
