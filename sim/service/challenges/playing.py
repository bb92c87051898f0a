"""Plays a challenge: a run of two bots, which is made longer for as long as its time allows.

Only the bots' thinking time decides its length, never who is ahead, so the run's ordinary interval holds.
"""

import math
from typing import Any

from sim.estimate import Estimate
from sim.games import get_game
from sim.reports import duel as duel_report
from sim.reports.run import fault_kinds
from sim.service.challenges.spec import SECONDS, Spec, most_games
from sim.service.db.challenges import KIND
from sim.service.jobs.running import RunningJob
from sim.stats.sequential import EQUAL_WITHIN, Conclusion
from sim.stats.summary import THINKING_NS
from sim.store.runs import SERVICE_PREFIX
from sim.studies.duel.result import Duel, DuelSide
from sim.studies.duel.samples import Sampling
from sim.tournament.plan import Plan, plan_for
from sim.tournament.results import Results
from sim.tournament.runner import resume_run

_LEAST_GROWTH, _MOST_GROWTH = 1.5, 100  # less does not repay starting the bots again; more is a guess


def _play(running: RunningJob) -> dict[str, Any]:
    spec, name = Spec.model_validate(running.job.spec), f"{SERVICE_PREFIX}{KIND}-{running.job.id}"
    sample = Sampling(spec.players).games  # in these, both bots hold every seat equally often
    results = running.play_run(running.name_for_run(name), lambda: _plan(running, spec, sample))
    while games := _longer(results, most_games(running.settings), sample):
        results = resume_run(results.folder, running.context, games)
    duel = _as_duel(results)
    return {"run": results.name, "verdict": str(duel_report.verdict(duel)), "duel": duel.model_dump()}


def _plan(running: RunningJob, spec: Spec, games: int) -> Plan:
    game = get_game(spec.bots[0].game)
    pair = [running.loaded(bot) for bot in spec.bots]
    plan = plan_for(game, game.options(), pair, running.request(game.name, games, spec.players))
    return plan.with_changes(labels=tuple(bot.label for bot in spec.bots))


def _longer(results: Results, most: int, sample: int) -> int | None:
    """The games in all that fit the time, if those are worth going on for."""
    played = results.manifest.games
    thought = sum(results.summary.amounts(THINKING_NS).values()) / 1e9
    growth = min(SECONDS / max(thought, 1e-9), _MOST_GROWTH)
    games = min(int(played * growth), most) // sample * sample
    return games if growth >= _LEAST_GROWTH and games > played and not results.disqualified else None


def _as_duel(results: Results) -> Duel:
    """Without any message of either bot, since everybody may read it."""
    manifest = results.manifest
    rows = [row for row in results.leaderboard.to_dicts() if row["bot"] in manifest.labels]  # best first
    a, b = (_side(results, number) for number in (0, 1))
    lead = Estimate(rows[0]["ahead_of_next"] or 0.0, rows[0]["ahead_low"], rows[0]["ahead_high"])
    elo, low, high, *_ = lead if rows[0]["bot"] == a.name else lead.times(-1)
    table = manifest.model_dump(include={"game", "players", "seed", "games", "deals"})
    return Duel(
        **table, rules={}, a=a, b=b, verdict=_conclusion(low, high), elo=elo, elo_low=low, elo_high=high
    )


def _side(results: Results, number: int) -> DuelSide:
    name, version = results.names[number], results.manifest.bots[number].version
    kinds, is_out = fault_kinds(results, name), number in results.disqualified
    return DuelSide(
        name=name, version=version, faults=sum(kinds.values()), fault_kinds=kinds, disqualified=is_out
    )


def _conclusion(low: float | None, high: float | None) -> Conclusion:
    low, high = -math.inf if low is None else low, math.inf if high is None else high
    if low > 0 or high < 0:
        return "better" if low > 0 else "worse"
    return "equal" if max(-low, high) <= EQUAL_WITHIN else "undecided"


KINDS = {KIND: _play}
