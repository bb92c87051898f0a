"""What the tallies of 216 say."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.games.dice216.decks.cards import Deck, Objective
from sim.games.dice216.moves import Card, help_card, help_name
from sim.games.dice216.odds import chance_in_turn, chance_to_meet
from sim.games.dice216.options import Options
from sim.games.dice216.tallies import ENDINGS, GAIN_UNIT
from sim.phrases import Quantity, Verdict, counted, number, percent
from sim.stats.grading import CARDS, LENGTH, SEATS, Effect, Grade, Limits
from sim.stats.tallies import Tallies

FAIR_WITHIN = 1.25  # times the median card's yield, either way
TOO_MANY, TOO_FEW = "too many points", "too few points"
# A generous card decides games. A mean one only lies there, so it takes more for that to be serious.
_MISPRICED = {
    TOO_MANY: Limits(FAIR_WITHIN, FAIR_WITHIN, 2),
    TOO_FEW: Limits(1 / FAIR_WITHIN, 1 / FAIR_WITHIN, 0.1),
}
_EARLY_END, _HARD, _EASY = Limits(0.05, 0.05, 0.25), Limits(0.5, 0.3, 0.15), Limits(0.5, 0.7, 0.85)
EXAMINED = ("card_claim", "ended_by", "help_gain")
STANDARDS = {
    CARDS: "A card is worth a look if it surely earns 25% more than a typical card, or 20% less. It is a "
    "problem if it earns twice as much, or a tenth.",
    LENGTH: "The same limits hold for games that end before a score passes the target, but a problem begins "
    "at 25%.",
    SEATS: "The solo game is worth a look if the player wins under 30% or over 70% of the games, and a "
    "problem under 15% or over 85%.",
}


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
    def effects(self) -> dict[str, Effect]:
        if not (ratio := self.relative_yield):
            return {}
        return {flaw: Effect(CARDS, "card", self.row, ratio, limits) for flaw, limits in _MISPRICED.items()}

    @property
    def flaw(self) -> str:
        """What it gives, if that is worth a look."""
        return next((flaw for flaw, each in self.effects.items() if each.grade >= Grade.WORTH_A_LOOK), "")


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


def best_help(tallies: Tallies) -> str:
    """Of help cards that were played. One is named only if it is surely ahead of all others."""
    gains = {use.name: use.gain for use in help_uses(tallies) if use.gain}
    best, *others = sorted(gains, key=lambda name: -gains[name].value)
    level = [name for name in others if not gains[best].less(gains[name]).is_above(0)]
    gain = f"{number(gains[best], 2)} points each time ({counted(gains[best].occasions, 'play')})"
    if not level:
        return f"The help card “{best}” gains most: {gain}."
    return f"No help card surely gains most: {len(level) + 1} are about level. The highest figure is {gain}."


def endings(tallies: Tallies) -> dict[str, Estimate]:
    return {ENDINGS[way]: share for way, share in tallies.histogram("ended_by", "watched").items()}


def solo_wins(tallies: Tallies) -> Estimate | None:
    """From every game, not only the tallied ones."""
    if tallies.who < 0:
        return tallies.of(0).shares("seat_win", WHOLE_WIN).get(0)
    return tallies.shares("win", WHOLE_WIN).get(0)


def effects(tallies: Tallies, options: Options, players: int) -> Iterator[Effect]:
    for card in priced_cards(tallies, options.deck):
        yield from card.effects.values()
    for way, share in endings(tallies).items():
        if way != ENDINGS[0]:
            yield Effect(LENGTH, "ending", way, share, _EARLY_END)
    if players == 1 and (wins := solo_wins(tallies)):
        yield from (Effect(SEATS, "solo", None, wins, limits) for limits in (_HARD, _EASY))


def _earns(effect: Effect) -> str:
    excess = Quantity(effect.size.less(Estimate(1, 1, 1)).size().times(100), unit="%", as_range=True)
    return f"{excess} {'more' if effect.size.value > 1 else 'less'}"


def _solo_detail(wins: Estimate) -> tuple[str, str]:
    detail = f"The player wins {percent(wins)} of the games, and the house {1 - wins.value:.1%}"
    return detail, counted(wins.occasions, "game")


def flaw(effect: Effect, options: Options) -> Verdict:
    size = effect.size
    if effect.kind == "solo":
        return Verdict(f"The solo game is too {'hard' if size.value < 0.5 else 'easy'}", *_solo_detail(size))
    if effect.kind == "ending":
        detail, games = f"In {percent(size)} of them, {effect.which} first", counted(size.occasions, "game")
        return Verdict("Games end before a score passes the target", detail, games)
    card = options.deck.objectives[cast(int, effect.which)]
    detail = (
        f"At {counted(card.points, 'point')}, it earns {_earns(effect)} "
        "than a typical card for each turn that it is on the table"
    )
    headline = f"The card “{card.label}” gives {TOO_MANY if effect.limits.sign > 0 else TOO_FEW}"
    return Verdict(headline, detail, counted(size.occasions, "turn"))


def calm(topic: str, effects: Sequence[Effect], options: Options) -> Verdict:
    """For a topic that is fine."""
    if topic == SEATS:
        return Verdict("The solo game is neither too hard nor too easy", *_solo_detail(effects[0].size))
    most, least = (pick(effects, key=lambda effect: effect.size.value) for pick in (max, min))
    first, last = (options.deck.objectives[cast(int, each.which)].label for each in (most, least))
    detail = f"Against a typical card, “{first}” earns {_earns(most)}, and “{last}” {_earns(least)}"
    sample = f"{most.size.occasions:,} and {counted(least.size.occasions, 'turn')}"
    return Verdict(
        "No card surely gives too many points or too few", f"{detail}. These are the extremes", sample
    )
