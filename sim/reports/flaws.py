"""The lines of a report card in words: what is wrong, that nothing is, or that it cannot be told."""

from typing import cast

from sim.phrases import Verdict, counted, number, percent
from sim.reports import seats
from sim.stats.grading import (
    CARDS,
    COMEBACKS,
    FEWEST_DEALS,
    LENGTH,
    LUCK,
    SEATS,
    SKILL,
    Confirmation,
    Effect,
    Grade,
)
from sim.stats.seating import SEAT_GAP
from sim.studies.balance import effects
from sim.studies.balance.analysis import Balance, CardLine, Retrial

GRADES = {
    Grade.NOT_MEASURED: "not measured",
    Grade.FINE: "fine",
    Grade.TOO_FEW_GAMES: "too few games to tell",
    Grade.WORTH_A_LOOK: "worth a look",
    Grade.PROBLEM: "a problem",
}
_QUESTIONS = {
    SEATS: "whether every seat has a fair chance",
    LUCK: "how much a lucky start decides",
    CARDS: "whether some {} are much better than others",
    LENGTH: "whether some games drag on",
    COMEBACKS: "how often a player comes back",
    SKILL: "whether good play pays",
}
_STANDARDS = {
    SEATS: "A gap between two seats is worth a look from 4 percentage points, and a problem from 8.",
    LUCK: "The lead after the first round is worth a look if it takes a player halfway from an even "
    "chance to a certain win, and a problem from three quarters of the way.",
    LENGTH: "It is worth a look if 5% of the games last over twice as long as the average, and a problem "
    "from 15%.",
    COMEBACKS: "It is worth a look if under 10% of the winners were behind halfway, and a problem under 3%.",
    SKILL: "It is worth a look if the best bot gets under 60% of the wins against one that moves at random, "
    "and a problem under 53%.",
}
_OF_ANY_GAME = (effects.EARLY_LEAD, effects.LONG_GAMES, effects.FEW_COMEBACKS, effects.EDGE_OF_SKILL)


def title(balance: Balance, topic: str) -> str:
    if topic == SEATS and balance.players == 1:
        return "Solo"
    return getattr(balance.lab, "TITLES", {}).get(topic, topic.capitalize())


def standard(balance: Balance, topic: str) -> str:
    """The sizes from which an effect matters."""
    usual, own = _STANDARDS.get(topic, ""), getattr(balance.lab, "STANDARDS", {}).get(topic)
    if not own or (topic == SEATS and balance.players > 1):
        return usual
    return f"{usual} {own}" if topic == LENGTH else own


def flaw(balance: Balance, effect: Effect) -> Verdict:
    if effect.kind == SEAT_GAP:
        return seats.uneven(effect, balance.bots_keep_their_seats)
    if effect.kind in _OF_ANY_GAME:
        return _of_any_game(effect, is_flaw=True)
    return balance.lab.flaw(effect, balance.options)


def _of_any_game(effect: Effect, is_flaw: bool) -> Verdict:
    size = effect.size
    if effect.kind == effects.EARLY_LEAD:
        wins, even = effect.rates
        headlines = "A good start does not decide the game", "A good start decides too much"
        detail = f"The leader after the first round wins {percent(wins)} of the games; an even share is "
        detail += f"{even.value:.0%}"
    elif effect.kind == effects.LONG_GAMES:
        headlines = "Games seldom drag on", "Some games drag on"
        mean = effect.rates[1]
        if mean.low is None:
            detail = f"Each lasts {counted(round(mean.value), 'round')}"
            return Verdict("All games are equally long", detail, counted(size.occasions, "game"))
        detail = f"An average game lasts {number(mean, 1)} rounds, and {percent(size)} last over twice "
        detail += "as long"
    elif effect.kind == effects.FEW_COMEBACKS:
        headlines = "A player who is behind can still win", "A player who is behind seldom comes back"
        detail = f"The winner was behind halfway in {percent(size)} of the games, and ahead or level in "
        detail += f"{1 - size.value:.1%}"
    else:
        best, worst = cast(tuple[str, str], effect.which)
        headlines = "Good play pays", "Good play hardly pays"
        if effect.rates:  # of a solo game
            own, other = effect.rates
            detail = (
                f"The bot “{best}” wins {percent(own)} of its games, and the bot “{worst}” {percent(other)}"
            )
            return Verdict(headlines[is_flaw], detail, f"{counted(own.occasions, 'game')} each")
        detail = f"Of the games that one of the two wins, the bot “{best}” wins {percent(size)}, and the "
        detail += f"bot “{worst}” {1 - size.value:.1%}"
    return Verdict(headlines[is_flaw], detail, counted(size.occasions, "game"))


def line(balance: Balance, own: CardLine) -> Verdict:
    if not own.effects:
        return Verdict(_why_not_measured(balance, own.topic))
    worst = own.effects[0]
    if worst.kind == SEAT_GAP:
        return seats.verdict_of(balance)
    if own.flaws:
        said, alike = flaw(balance, worst), [each for each in own.flaws if each.limits == worst.limits]
        more = f". The same holds for {counted(len(alike) - 1, 'other')}" if alike[1:] else ""
        return Verdict(said.headline, said.detail + more, said.sample)
    if own.grade == Grade.TOO_FEW_GAMES:
        question = _QUESTIONS[own.topic].format(title(balance, CARDS).lower())
        games = worst.size.occasions if own.topic == SKILL else balance.results.games_played
        return Verdict(f"{counted(games, 'game')} {'is' if games == 1 else 'are'} too few to tell {question}")
    if usual := [each for each in own.effects if each.kind in _OF_ANY_GAME]:
        return _of_any_game(usual[0], is_flaw=False)
    return balance.lab.calm(own.topic, own.effects, balance.options)


def _why_not_measured(balance: Balance, topic: str) -> str:
    if topic == SKILL:
        return "This needs games between a good bot and one that moves at random"
    if balance.has_many_forfeits:
        return "Too many games were forfeited"
    if balance.sample is None:
        return "The run has no counts of what happened in its games"
    if topic == CARDS:
        return "Alea counts no cards in this game"
    if balance.players == 1:
        return "This is about games between players"
    if topic == SEATS:
        return "This bot kept its seat"
    if topic == LUCK and balance.has_uneven_seats:
        return "The seats are too uneven to tell a lucky start from a good seat"
    if balance.results.worst_scores_win:
        return "The winners do not fit the scores"
    return "This run has no count of who led between rounds"


def retrial(balance: Balance, tried: Retrial) -> str:
    """Begins with the outcome."""
    outcome = tried.outcome.value.capitalize()
    if tried.bot is None:
        return f"{outcome}: this game names no second bot to try it with."
    if tried.effect is None:
        return f"{outcome}: it has not been tried with the bot “{tried.bot}”."
    said = {
        Confirmation.CONFIRMED: f"it also happens when the bot “{tried.bot}” plays",
        Confirmation.DEPENDS: f"it is much smaller, or gone, when the bot “{tried.bot}” plays",
        Confirmation.NOT_YET: f"the games of the bot “{tried.bot}” cannot tell",
    }
    if tried.effect.size.deals < FEWEST_DEALS:
        return f"{outcome}: this came up too seldom in the games of the bot “{tried.bot}”."
    again = flaw(balance, tried.effect)
    return f"{outcome}: {said[tried.outcome]}. {Verdict(again.detail, sample=again.sample)}"
