"""Narrows many sets of rules down to a few, and then measures those on deals that the search never met.

It stores nothing. The same plan gives the same result, so a search that was lost is simply started again.
"""

import math
from typing import NamedTuple

from sim.engine.options import GameOptions
from sim.errors import AleaError, InvalidOptionError, Option
from sim.estimate import Estimate
from sim.players.confine import confinement_gap
from sim.stats.grading import FEWEST_DEALS, Confirmation, z_for
from sim.stats.summary import Summary
from sim.store.manifest import Manifest
from sim.studies.rule_search import measures
from sim.studies.rule_search.goals import Goal, Outcome, fewer_shared_wins, miss_of, outcome_of
from sim.studies.rule_search.measures import Measures, measures_of
from sim.studies.rule_search.plan import RuleSearchPlan
from sim.studies.rule_search.space import Point
from sim.tournament.plan import Plan, has_users_bots
from sim.tournament.play.batches import Batches
from sim.tournament.runner import PlayContext, workers_of
from sim.tournament.schedule import schedule_of
from sim.workers.opening import Workers, share_each

Kept = dict[tuple[str, GameOptions], Batches]  # by purpose and rules
_MOST_AT_FIRST, _FINALISTS = 240, 3
# For each heat: how many sets go on from the last, around how many new ones are tried, and each one's games
# as a share of a final test's.
_HEATS = ((0, 0, 1 / 100), (24, 6, 1 / 30), (12, 4, 1 / 15), (8, 3, 1 / 10), (6, 2, 1 / 8), (6, 0, 1 / 3))
_GOOD_ENOUGH = 0.45  # of `Goal.miss`: so far within the range that a smaller change of rules matters more


class Tested(NamedTuple):
    options: GameOptions
    measures: Measures
    seats: list[Estimate]  # their win shares
    outcome: Outcome
    retried: Measures | None = None  # with the second bot
    confirmation: Confirmation = Confirmation.NOT_YET


class RuleSearch(NamedTuple):
    plan: RuleSearchPlan
    goals: list[Goal]
    present: Tested
    best: list[Tested]  # the most promising first; empty if the present rules seem to reach the goals
    tried: int  # sets of rules
    games: int


def search_rules(plan: RuleSearchPlan, context: PlayContext, kept: Kept | None = None) -> RuleSearch:
    """A search that was stopped goes on from where it was, if it is given the same `kept` again."""
    with workers_of(plan.run.manifest, context) as workers:
        search = _Search(plan, workers, context, {} if kept is None else kept)
        present, best = search.test(plan.present), []
        # Rules that seem to reach the goals would be beaten only by luck.
        if miss_of(search.goals, present.measures) > 1:
            best = [search.retry(search.test(options)) for options in search.finalists()]
    context.on_progress(search.games, search.games)
    best.sort(key=search.rank)
    return RuleSearch(plan, search.goals, present, best, search.tried, search.games)


def likely_runs(plan: RuleSearchPlan) -> list[Manifest]:
    """About what the search will play with its main bots, as if all were under the present rules."""
    space, found = plan.space, [plan.run.manifest] * (1 + _FINALISTS)
    for heat, (staying, explored, share) in enumerate(_HEATS):
        sets = staying + explored * len(space.axes) if heat else _MOST_AT_FIRST
        found += [_part_of(plan.run.manifest, share)] * min(sets, space.size)
    return found


def _part_of(manifest: Manifest, share: float) -> Manifest:
    deals = manifest.deals if share == 1 else max(FEWEST_DEALS, round(manifest.deals * share))
    games = schedule_of(manifest).first_game(deals)
    return manifest.model_copy(update={"deals": deals, "games": games, "watched_deals": deals})


class _Search:
    def __init__(self, plan: RuleSearchPlan, workers: Workers, context: PlayContext, kept: Kept) -> None:
        self._plan, self._workers, self._context, self._kept = plan, workers, context, kept
        self._players, self.tried = plan.run.manifest.players, 0
        self._games: dict[tuple[str, GameOptions], int] = {}
        self._likely_games = sum(each.games for each in likely_runs(plan))
        bundles = {
            version: each
            for run in (plan.run, plan.skill, plan.second)
            if run
            for version, each in run.bundles.items()
        }
        self._bundles = share_each(workers, bundles)
        if has_users_bots(plan.run.manifest) and (gap := confinement_gap()):
            context.on_note(gap)
        self.goals = list(plan.goals)
        self._now = measures_of(self._play(plan.run, plan.present, "test"), self._players)
        if plan.request.fewer_shared_wins:
            if measures.SHARED_WINS not in self._now:
                raise AleaError(
                    "A bot forfeited in every deal, so nothing could be measured. Try `alea check`."
                )
            self.goals.append(fewer_shared_wins(self._now))
        self._z = z_for((1 + _FINALISTS) * len(self.goals) * max(1, self._players - 1))

    @property
    def games(self) -> int:
        return sum(self._games.values())

    def _play(self, run: Plan, options: GameOptions, purpose: str, share: float = 1) -> Summary:
        """All rules meet the same luck for one purpose. Each is a session, so no bot meets a deal twice."""
        own = {"options": options.model_dump(mode="json"), "seed": f"{run.manifest.seed}/{purpose}"}
        manifest = _part_of(run.manifest, share).model_copy(update=own)
        batches = self._kept.setdefault((purpose, options), Batches(manifest, 1))
        self._games.pop((purpose, options), None)
        # A guess. It stays ahead, since a job that has played its total can no longer be stopped.
        total = max(self._likely_games, self.games + 2 * manifest.games)
        part = self._context.within(self.games, total)
        (summary,) = batches.play(self._workers, self._bundles, part.on_progress)
        self._games[purpose, options] = manifest.games
        return summary

    def finalists(self) -> list[GameOptions]:
        space, seen = self._plan.space, dict[Point, GameOptions | None]()
        field, steps = space.coarse(_MOST_AT_FIRST, self._plan.run.manifest.seed)
        for heat, (staying, explored, share) in enumerate(_HEATS):
            if heat:
                steps = [-(-step // 2) for step in steps]
                fresh = [near for point in field[:explored] for near in space.near(point, steps)]
                field = list(dict.fromkeys([*field[:staying], *fresh]))
            seen |= {point: space.options(point, self._players) for point in field if point not in seen}
            played = {
                point: self._play(self._plan.run, options, f"heat {heat}", share)
                for point in field
                if (options := seen[point]) and options != self._plan.present
            }
            merits = {point: self._merit(point, summary) for point, summary in played.items()}
            if not merits:
                cause = " leaves no other rules that this game allows. Give more values."
                raise InvalidOptionError(Option("vary"), cause)
            field = sorted(merits, key=merits.__getitem__)
        self.tried = sum(options not in (None, self._plan.present) for options in seen.values())
        # Sets that gave the very same games differ only in a rule that does nothing there.
        distinct = {played[point].digest_text: point for point in reversed(field)}.values()
        return [options for point in field if point in distinct and (options := seen[point])][:_FINALISTS]

    def _merit(self, point: Point, summary: Summary) -> tuple[float, float]:
        """Lower is better. A game that becomes much longer or shorter counts as a further change."""
        found, change = measures_of(summary, self._players), self._plan.space.change(point)
        if all(goal.measure != measures.ROUNDS for goal in self.goals):
            change += abs(math.log2(found[measures.ROUNDS].value / self._now[measures.ROUNDS].value))
        return max(miss_of(self.goals, found), _GOOD_ENOUGH), change

    def test(self, options: GameOptions) -> Tested:
        summary = self._play(self._plan.run, options, "test")
        found = measures_of(summary, self._players, self._z)
        outcome = outcome_of(self.goals, found)
        if self._plan.skill and (
            wins := measures.aimless_wins(self._play(self._plan.skill, options, "skill"))
        ):
            found[measures.SKILL] = wins
        return Tested(options, found, measures.seat_wins(summary, self._players), outcome)

    def retry(self, tested: Tested) -> Tested:
        if not self._plan.second or tested.outcome == Outcome.MISSED:
            return tested
        again = measures_of(self._play(self._plan.second, tested.options, "second"), self._players, self._z)
        confirmations = {Outcome.REACHED: Confirmation.CONFIRMED, Outcome.MISSED: Confirmation.DEPENDS}
        confirmation = confirmations.get(outcome_of(self.goals, again), Confirmation.NOT_YET)
        return tested._replace(retried=again, confirmation=confirmation)

    def rank(self, tested: Tested) -> tuple[int, int, float]:
        """Among those that reach the goals, the order of the last heat stays."""
        order = (Confirmation.CONFIRMED, Confirmation.NOT_YET, Confirmation.DEPENDS)
        miss = 0 if tested.outcome == Outcome.REACHED else miss_of(self.goals, tested.measures)
        return tested.outcome, order.index(tested.confirmation), miss
