"""The topics of 216."""

from collections import Counter
from collections.abc import Callable
from typing import cast

from dashboard import parts
from dashboard.charts.tallies import Point, bars, points
from dashboard.panels.cells import number, percent, sample, share_table
from dashboard.theme import BLUE, GREY, ORANGE
from sim.games.dice216 import lab
from sim.games.dice216.options import Options
from sim.studies.balance.analysis import Balance

_COLOURS = {"overpriced": ORANGE, "underpriced": BLUE, "": GREY}


def topics(balance: Balance) -> dict[str, Callable[[Balance], None]]:
    found = {"Cards": cards, "Help cards": help_cards, "Turns and endings": turns}
    return found | ({"Solo": solo} if balance.players == 1 else {})


def cards(balance: Balance) -> None:
    deck = cast(Options, balance.options).deck
    priced = sorted(lab.priced_cards(balance.tallies, deck), key=lambda card: -card.points_yield.value)
    has_own_deck = "deck" in balance.results.manifest.changed_rules
    verdicts = Counter(card.verdict for card in priced)
    parts.heading(
        f"Of {len(priced)} kinds of card, {verdicts['overpriced'] or 'none'} clearly give too many points "
        f"for their difficulty, and {verdicts['underpriced'] or 'none'} too few."
    )
    shown = [
        Point(
            card.objective.label,
            card.chance_in_turn,
            ratio,
            _COLOURS[card.verdict],
            card in (priced[0], priced[-1]),
        )
        for card in priced
        if (ratio := card.relative_yield)
    ]
    titles = ("Exact chance to meet it in a turn", "Yield, against the median card")
    parts.chart(points(shown, titles, (1 / lab.FAIR_WITHIN, lab.FAIR_WITHIN)))
    parts.caption(
        "A card's yield is the points that it gave for each turn that it lay on display. Beyond the grey "
        "band it is overpriced (orange) or underpriced (blue). The exact chances are without help cards, "
        "and in a turn the reroll aims at that card. To have points proposed that even the yields out:"
    )
    parts.code(f"alea tune 216 --players {balance.players} --out tuned.csv" + " --deck FILE" * has_own_deck)
    parts.table(
        [
            *("Card", ">Points", ">At once %", ">In a turn %", ">Claimed %", ">Waits, turns", ">Yield"),
            *("Price", ">Turns"),
        ],
        [
            [
                card.objective.label,
                str(card.objective.points),
                *(f"{100 * chance:.1f}" for chance in (card.chance_at_once, card.chance_in_turn)),
                percent(card.taken),
                number(card.wait),
                number(card.points_yield),
                card.verdict,
                sample(card.claim_rate),
            ]
            for card in priced
        ],
        "cards",
    )
    parts.caption(
        "Claimed: of its times on display, those that ended in a claim. Waits: turns on display a claim."
    )


def help_cards(balance: Balance) -> None:
    uses = lab.help_uses(balance.tallies)
    gains = dict(sorted(((use.name, use.gain) for use in uses if use.gain), key=lambda item: -item[1].value))
    if gains:
        best, gain = next(iter(gains.items()))
        parts.heading(f"Turns with the help card “{best}” gain most: {gain.text(2)} points for each play.")
        parts.chart(bars(gains, ("", "Points gained a play"), as_percent=False))
        parts.caption(
            "The points claimed, less the best that the dice met before the turn's first help card. "
            "A bot chooses when to play a card, so one that it keeps for rare moments can gain much a play."
        )
    else:
        parts.heading("No help card was played.")
    if uses:
        parts.table(
            ["Help card", ">Played %", ">Held", ">Points gained a play", ">Plays"],
            [
                [use.name, percent(use.played), sample(use.played), number(use.gain), sample(use.gain)]
                for use in uses
            ],
            "help-cards",
        )


def turns(balance: Balance) -> None:
    tallies = balance.tallies
    parts.heading(
        f"{percent(tallies.share('perfect'))}% of the turns are perfect, "
        f"and a turn scores {number(tallies.mean('turn_points'))} points."
    )
    shares = {
        "Turns with a claim": tallies.share("turn_claim"),
        "Turns with a perfect claim": tallies.share("perfect"),
        "Perfect claims that take a help card, not the bonus points": tallies.share("bonus_help"),
    }
    parts.table(
        ["", ">Share %", ">Of"],
        [[name, percent(each), sample(each)] for name, each in shares.items() if each],
        "turns",
    )
    endings = lab.endings(tallies)
    usual = max(endings, key=lambda way: endings[way].value)
    parts.heading(f"{endings[usual].percent}% of the games end because {usual}.")
    parts.chart(bars(endings, ("", "Games")))
    share_table(endings, ("A game ends because", "Share", "Games"), "endings")


def solo(balance: Balance) -> None:
    results, gap = balance.results, balance.tallies.mean("house_gap")
    parts.heading(
        f"The player beats the house in {percent(lab.solo_wins(balance.tallies))}% of the games; "
        f"its score less the house's is {number(gap, 1)} points."
    )
    each = {name: balance.tallies.of(bot) for bot, name in enumerate(results.manifest.labels)}
    wins = {name: won for name, tallies in each.items() if (won := lab.solo_wins(tallies))}
    wins = dict(sorted(wins.items(), key=lambda item: -item[1].value))
    parts.chart(bars(dict(list(wins.items())[:10]), ("", "Games won"), reference=0.5))
    parts.table(
        ["Bot", ">Wins %", ">Score less the house's", ">Games"],
        [
            [name, percent(won), number(each[name].mean("house_gap"), 1), sample(won)]
            for name, won in wins.items()
        ],
        "solo",
    )
