"""Plays a diagnosis. It goes on after a pause, and begins again without a rival that is disqualified."""

import functools
import time
from dataclasses import dataclass, field, replace
from typing import Any

from sim.engine.options import GameOptions
from sim.games import get_game
from sim.service.contests.results import load_fixed
from sim.service.db.diagnoses import KIND
from sim.service.diagnoses import rivals
from sim.service.diagnoses.spec import SECONDS, Outcome, Spec, most_games
from sim.service.jobs.running import RunningJob
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.studies.diagnosis.playing import diagnose
from sim.tournament.plan import Plan, plan_for
from sim.tournament.runner import PlayContext
from sim.tournament.trials.plan import TrialPlan, default_rivals
from sim.tournament.trials.playing import DisqualifiedError, Ledger

_MOST_SECONDS = 10 * SECONDS  # its length is planned from its first games, and a bot may slow down later
_MOST_PAUSED = 128


class _TooLongError(Exception):
    pass


@dataclass
class _Progress:
    plan: TrialPlan | None = None
    ledger: Ledger = field(default_factory=Ledger)
    left_out: list[BotVersion] = field(default_factory=list)


@functools.lru_cache(_MOST_PAUSED)
def _progress_of(store: Store, number: int, seed: str) -> _Progress:
    """Only in memory, so a job begins again after a restart."""
    return _Progress()


def _play(running: RunningJob) -> dict[str, Any]:
    spec = Spec.model_validate(running.job.spec)
    progress = _progress_of(running.settings.store, running.job.id, running.job.seed)
    try:
        outcome = _diagnose(running, spec, progress)
    except _TooLongError:
        outcome = Outcome(why_none=f"Its games were too slow, so it was stopped after {_MOST_SECONDS} s.")
    outcome.left_out = [bot.label for bot in progress.left_out]
    progress.plan, progress.ledger = None, Ledger()  # a plan holds the bots' files
    return outcome.model_dump(mode="json")


def _diagnose(running: RunningJob, spec: Spec, progress: _Progress) -> Outcome:
    context, usual = _with_time_limit(running), (most_games(running.settings), SECONDS)
    keep_run = functools.partial(_keep_run, running)
    while True:
        plan = progress.plan = progress.plan or _plan(running, spec, progress.left_out)
        try:
            return Outcome(diagnosis=diagnose(plan, context, keep_run, usual=usual, ledger=progress.ledger))
        except DisqualifiedError as error:
            if error.bot == 0:
                return Outcome(why_none=str(error))
            if (rival := plan.run.manifest.bots[error.bot]).builtin:
                raise
            progress.left_out.append(rival)
            progress.plan, progress.ledger = None, Ledger()


def _with_time_limit(running: RunningJob) -> PlayContext:
    end = time.monotonic() + _MOST_SECONDS - running.job.seconds

    def on_progress(done: int, total: int) -> None:
        running.context.on_progress(done, total)
        if done < total and time.monotonic() > end:
            raise _TooLongError

    return replace(running.context, on_progress=on_progress)


def _plan(running: RunningJob, spec: Spec, left_out: list[BotVersion]) -> TrialPlan:
    game, subject = get_game(spec.bot.game), running.loaded(spec.bot)
    options, chosen = _rules_and_rivals(running, spec)
    others = [running.loaded(bot) for bot in chosen if bot not in left_out] or default_rivals(game)
    table = plan_for(game, options, [subject], running.request(game.name, 1, spec.players))
    plan = TrialPlan.of(subject, others, table)
    return plan._replace(run=plan.run.with_changes(labels=_labels(plan)))


def _rules_and_rivals(running: RunningJob, spec: Spec) -> tuple[GameOptions, list[BotVersion]]:
    options, settings = get_game(spec.bot.game).options, running.settings
    if not spec.contest:
        return options(), rivals.on_ladder(spec, settings)
    contest = load_fixed(settings.store, spec.contest)
    return options.model_validate(contest.options), rivals.in_final(spec, contest, settings)


def _labels(plan: TrialPlan) -> tuple[str, ...]:
    """As the service's pages name bots. A built-in bot may meet itself."""
    own, *others = (bot.label for bot in plan.run.manifest.bots)
    return own, *(f"{label} (copy)" if label == own else label for label in others)


def _keep_run(running: RunningJob, plan: Plan, context: PlayContext) -> str:
    store, name = running.settings.store, running.name_for_run(f"{SERVICE_PREFIX}{KIND}-{running.job.id}")
    if store.has_run(name):  # from before a restart, so perhaps of other games
        RunFolder(store, name).remove()
    return running._replace(context=context).play_run(name, lambda: plan).name


KINDS = {KIND: _play}
