"""What the tallies of 216 say."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.games.dice216.decks.cards import Deck, Objective
from sim.games.dice216.moves import Card, help_card, help_name
from sim.games.dice216.odds import chance_in_turn, chance_to_meet
from sim.games.dice216.options import Options
from sim.games.dice216.tallies import ENDINGS, GAIN_UNIT
from sim.phrases import Quantity, Verdict, counted, percent
from sim.stats.findings import Finding, Question, shows, weight_of
from sim.stats.tallies import Tallies

FAIR_WITHIN = 1.25  # times the median card's yield, either way
TOO_MANY, TOO_FEW = "too many points", "too few points"
# How many cards to name, and the notable ratio. A generous card decides games; a mean one only lies there.
_MISPRICED = {TOO_MANY: (2, FAIR_WITHIN), TOO_FEW: (1, 2.0)}
_NOTABLE_SOLO, _NOTABLE_EARLY_END = 2.0, 0.05


class PricedCard(NamedTuple):
    row: int  # in the deck, from 0
    objective: Objective
    chance_at_once: float
    chance_in_turn: float
    claim_rate: Estimate  # for each turn on display
    taken: Estimate | None  # of its times on display, those that ended in a player's claim
    relative_yield: Estimate | None  # None where most cards were never claimed

    @property
    def points_yield(self) -> Estimate:
        return self.claim_rate.times(self.objective.points)

    @property
    def wait(self) -> Estimate | None:
        """Turns on display for each claim."""
        return self.claim_rate.inverse() if self.claim_rate.value else None

    @property
    def flaw(self) -> str:
        """What it clearly gives, if it is not fair."""
        if not self.relative_yield or not shows(self.relative_yield, 1 / FAIR_WITHIN, FAIR_WITHIN):
            return ""
        return TOO_MANY if self.relative_yield.value > 1 else TOO_FEW


class HelpUse(NamedTuple):
    name: str
    played: Estimate  # of those that were held
    gain: Estimate | None  # points for each play


def priced_cards(tallies: Tallies, deck: Deck) -> list[PricedCard]:
    rates, taken = tallies.shares("card_claim"), tallies.shares("card_taken")
    yields = {row: rate.times(deck.objectives[row].points) for row, rate in rates.items()}
    if not yields:
        return []
    # If all the intervals hold, the median lies between the medians of their ends.
    value, low, high = (statistics.median(each[end] or 0 for each in yields.values()) for end in range(3))
    median, cards = Estimate(value, low, high), []
    for row, rate in rates.items():
        objective = deck.objectives[row]
        card = Card(objective.points, objective.kind, (), 0, -1, row, objective.rolls)
        odds = chance_to_meet((0, 0, 0), card), chance_in_turn(card)
        relative_yield = yields[row].over(median) if value else None
        cards.append(PricedCard(row, objective, *odds, rate, taken.get(row), relative_yield))
    return cards


def help_uses(tallies: Tallies) -> list[HelpUse]:
    gains = tallies.means("help_gain", GAIN_UNIT)
    return [
        HelpUse(help_name(help_card(number)), played, gains.get(number))
        for number, played in tallies.shares("help_played").items()
    ]


def endings(tallies: Tallies) -> dict[str, Estimate]:
    return {ENDINGS[way]: share for way, share in tallies.histogram("ended_by", "watched").items()}


def solo_wins(tallies: Tallies) -> Estimate | None:
    """From every game, not only the tallied ones."""
    if tallies.who < 0:
        return tallies.of(0).shares("seat_win", WHOLE_WIN).get(0)
    return tallies.shares("win", WHOLE_WIN).get(0)


def questions(tallies: Tallies, options: Options, players: int) -> list[Question]:
    asked = [
        Question(len(options.deck.objectives), partial(_mispriced, options.deck)),
        Question(len(ENDINGS) - 1, _early_endings),
    ]
    return [*asked, Question(1, _solo)] if players == 1 else asked


def _mispriced(deck: Deck, tallies: Tallies) -> Iterator[Finding]:
    cards = priced_cards(tallies, deck)
    for flaw, (named, notable) in _MISPRICED.items():
        found = [
            (card.objective, ratio) for card in cards if card.flaw == flaw and (ratio := card.relative_yield)
        ]
        found.sort(key=lambda each: -weight_of(each[1].value, notable))
        for place, (card, ratio) in enumerate(found[:named], 1):
            way = "more" if ratio.value > 1 else "less"
            excess = Quantity(ratio.less(Estimate(1, 1, 1)).size().times(100), unit="%", as_range=True)
            detail = (
                f"At {counted(card.points, 'point')}, it earns {excess} {way} "
                "than a typical card for each turn that it is on the table"
            )
            sample = counted(ratio.occasions, "turn")
            if place == named < len(found):
                sample += f"; it is one of {len(found)} such cards"
            verdict = Verdict(f"The card “{card.label}” gives {flaw}", detail, sample)
            yield Finding("card", verdict, weight_of(ratio.value, notable))


def _early_endings(tallies: Tallies) -> Iterator[Finding]:
    for way, share in endings(tallies).items():
        if way != ENDINGS[0] and shows(share, 0, _NOTABLE_EARLY_END):
            detail, games = f"In {percent(share)} of them, {way} first", counted(share.occasions, "game")
            verdict = Verdict("Games end before a score passes the target", detail, games)
            yield Finding("ending", verdict, weight_of(share.value / _NOTABLE_EARLY_END, 4))


def _solo(tallies: Tallies) -> Iterator[Finding]:
    if (wins := solo_wins(tallies)) and shows(wins, 0.5, 0.5):
        headline = f"The solo game is {'hard' if wins.value < 0.5 else 'easy'}"
        detail = f"The player wins {percent(wins)} of the games"
        verdict = Verdict(headline, detail, counted(wins.occasions, "game"))
        yield Finding("solo", verdict, weight_of(2 * min(wins.value, 1 - wins.value), _NOTABLE_SOLO))
