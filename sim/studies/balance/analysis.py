"""What a run says about the fairness of its game, under all of its bots or one."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from sim.engine.options import GameOptions
from sim.engine.outcomes import WHOLE_WIN
from sim.engine.tallies.table_tally import ALL, PAIR, standing_step
from sim.engine.view import PlainRecord
from sim.estimate import Estimate
from sim.stats import estimates, luck, seating
from sim.stats.findings import Finding, Question
from sim.stats.grading import LUCK, SEATS, SKILL, TOPICS, Confirmation, Effect, Grade, worst_first, z_for
from sim.stats.tallies import Tallies
from sim.studies.balance import effects
from sim.studies.balance.companions import Companions, Read
from sim.tournament.plan import playable
from sim.tournament.results import Results
from sim.tournament.strong_play import is_strong_play, second_bot_of

_MOST_FORFEITED = 0.01  # forfeits a deal
_FLAWS_A_TOPIC, _MOST_OWN_FINDINGS = 2, 6


class Retrial(NamedTuple):
    """An effect, looked for again in the games of another bot."""

    outcome: Confirmation
    bot: str | None  # None where the game has no second bot
    effect: Effect | None  # None where that bot has not played, or never met the case


class CardLine(NamedTuple):
    topic: str
    effects: list[Effect]  # the worst first

    @property
    def grade(self) -> Grade:
        return self.effects[0].grade if self.effects else Grade.NOT_MEASURED

    @property
    def flaws(self) -> list[Effect]:
        return [effect for effect in self.effects if effect.grade >= Grade.WORTH_A_LOOK]


class Balance:
    def __init__(self, results: Results, bot: str | None = None, read: Read = Results) -> None:
        self.results, self.bot, self.players = results, bot, results.manifest.players
        self.tallies = Tallies(results.counts, ALL if bot is None else results.names.index(bot))
        self.companions, self._read = Companions(results, read), read

    @cached_property
    def options(self) -> GameOptions:
        return playable(self.results.manifest)[1]

    @cached_property
    def sample(self) -> Estimate | None:
        """Its `occasions` and `deals` are the games and deals that were tallied. None where none were."""
        return self.tallies.mean("watched")

    @cached_property
    def forfeits(self) -> int:
        return int(estimates.cells(self.results.counts, "fault_is")["x"].sum())

    @property
    def has_many_forfeits(self) -> bool:
        """Tallies leave out deals with a forfeit, and long games have more of those."""
        return self.forfeits > _MOST_FORFEITED * self.results.stored_shards.deals

    @property
    def seats_are_comparable(self) -> bool:
        """Not for one bot among others that all keep their seats."""
        return self.players > 1 and not (self.bot and (self.bots_keep_their_seats or self.has_many_forfeits))

    @property
    def bots_keep_their_seats(self) -> bool:
        return len(set(self.results.manifest.schedule.seating)) > 1

    @property
    def is_strong_play(self) -> bool:
        return is_strong_play(self.results.manifest)

    @cached_property
    def lab(self) -> Any:
        """The game's own module, if it has one and today's rules are those of the run."""
        game = self.results.game
        is_usable = self.results.manifest.rules_version == game.version and game.has_module("lab")
        return game.module("lab") if is_usable else None

    @property
    def _can_judge_play(self) -> bool:
        return self.sample is not None and not self.has_many_forfeits

    @cached_property
    def _questions(self) -> list[Question]:
        has_some = hasattr(self.lab, "questions") and self._can_judge_play
        return self.lab.questions(self.tallies, self.options, self.players) if has_some else []

    @cached_property
    def sure(self) -> Tallies:
        """With intervals so wide that all hold at once. Every sentence about balance uses these."""
        own = self.tallies.of(ALL).cells(*getattr(self.lab, "EXAMINED", ())).height
        asked = sum(question.intervals for question in self._questions)
        return replace(self.tallies, z=z_for(math.comb(self.players, 2) + effects.INTERVALS + own + asked))

    @cached_property
    def seat_effects(self) -> list[Effect]:
        return seating.seat_effects(self.sure, self.players) if self.seats_are_comparable else []

    @property
    def has_uneven_seats(self) -> bool:
        return any(effect.grade >= Grade.WORTH_A_LOOK for effect in self.seat_effects)

    @cached_property
    def own_effects(self) -> list[Effect]:
        """Those that need no other run."""
        found = list(self.seat_effects)
        if not self._can_judge_play:
            return found
        if hasattr(self.lab, "effects"):
            found += self.lab.effects(self.sure, self.options, self.players)
        found += effects.long_games(self.sure)
        if self.players > 1 and not self.results.worst_scores_win:
            found += effects.comebacks(self.sure)
            if not self.has_uneven_seats and all(effect.topic != LUCK for effect in found):
                found += effects.early_lead(self.sure, self.results.seat_count)
        return found

    @cached_property
    def skill(self) -> list[Effect]:
        """From this run if it can tell, and else from another."""
        if found := list(effects.skill(self.results, self.sure.z)):
            return found
        other = self.companions.against_aimless()
        return list(effects.skill(other, self.sure.z)) if other else []

    @cached_property
    def card(self) -> list[CardLine]:
        found = [*self.own_effects, *self.skill]
        return [
            CardLine(topic, worst_first(each for each in found if each.topic == topic)) for topic in TOPICS
        ]

    @cached_property
    def flaws(self) -> list[Effect]:
        """The worst few of each topic, the worst of all first. One pair of seats stands for all."""
        kept = [line.flaws[: 1 if line.topic == SEATS else _FLAWS_A_TOPIC] for line in self.card]
        return worst_first(effect for own in kept for effect in own)

    @cached_property
    def labs_findings(self) -> list[Finding]:
        found = [finding for question in self._questions for finding in question.ask(self.sure)]
        return sorted(found, key=lambda finding: -finding.weight)[:_MOST_OWN_FINDINGS]

    @property
    def second_bot(self) -> str | None:
        return second_bot_of(self.results.manifest)

    @cached_property
    def second(self) -> Self | None:
        results = self.companions.played_by(self.second_bot) if self.second_bot else None
        return type(self)(results, read=self._read) if results else None

    def retrial(self, effect: Effect) -> Retrial | None:
        """None for skill, which is about two bots already."""
        if effect.topic == SKILL:
            return None
        others = self.second.own_effects if self.second else []
        again = next((other for other in others if other.key == effect.key), None)
        return Retrial(effect.in_other_hands(again), self.second_bot, again)

    def seat_shares(self) -> dict[int, Estimate]:
        return seating.seat_shares(self.tallies, self.players)

    @cached_property
    def standing_step(self) -> int:
        rules = PlainRecord(self.options.record(self.players))
        return standing_step(self.results.game.module("tallies").goal(rules))

    def standings(self) -> dict[tuple[int, int], Estimate]:
        """The chance to win, by the lowest score of a seat's step and of its best rival's, between rounds."""
        step, chances = self.standing_step, self.tallies.shares("standing", WHOLE_WIN)
        return {(code // PAIR * step, code % PAIR * step): chance for code, chance in chances.items()}

    def luck_and_skill(self) -> luck.Split | None:
        """Of the whole field."""
        if self.has_many_forfeits:
            return None
        return luck.split_outcome(self.tallies.of(ALL), self.results.summary.lineups, self.players)
