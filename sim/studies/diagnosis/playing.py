"""Measures what a bot would gain if the coach made its decisions of each kind."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from sim.engine.coaching.situations import Situation
from sim.errors import InvalidOptionError, Option, StoreError
from sim.estimate import Estimate
from sim.players.bundle import PICKLE
from sim.players.loaded import LoadedBot
from sim.store import Store
from sim.store.runs import RunFolder
from sim.studies.diagnosis.examples import examples_of
from sim.studies.diagnosis.habits import habits_in
from sim.studies.diagnosis.request import DiagnosisRequest
from sim.studies.diagnosis.result import Diagnosis, Weakness
from sim.studies.diagnosis.suspects import Gains, Suspects
from sim.studies.diagnosis.watching import Watched
from sim.tournament.plan import Plan
from sim.tournament.runner import PlayContext, resume_run, start_run
from sim.tournament.trials.plan import TrialPlan, plan_trials
from sim.tournament.trials.playing import Ledger, Trials, Variant, open_trials

USUAL_GAMES, LEAST_GAMES = 150_000, 100
_LONGEST_SECONDS = 120
_MOST_WATCHED, _WATCHED_SHARE = 400, 0.1
_SURVEY_SHARE, _CLOSER_SHARE = 0.35, 0.4  # each of the games that are left by then

KeepRun = Callable[[Plan, PlayContext], str]  # plays and stores it, and gives its name


def run_diagnosis(request: DiagnosisRequest, store: Store, context: PlayContext) -> Diagnosis:
    if request.games is not None and request.games < LEAST_GAMES:
        raise InvalidOptionError(
            "A diagnosis needs more games. Give ", Option("games"), f" at least {LEAST_GAMES}."
        )
    return diagnose(plan_trials(request, store), context, partial(_keep_run, store), request.games)


def diagnose(
    plan: TrialPlan,
    context: PlayContext,
    keep_run: KeepRun,
    games: int | None = None,
    usual: tuple[int, float] = (USUAL_GAMES, _LONGEST_SECONDS),
    ledger: Ledger | None = None,
) -> Diagnosis:
    """Without `games`, it plays the `usual` number, or fewer if those would take over so many seconds."""
    if plan.game.coach == "random":
        raise InvalidOptionError(
            f"{plan.game.title} has no coach to compare a bot with. Name one in its game.py."
        )
    with open_trials(plan, context, ledger) as trials:
        budget = trials.set_budget(games, *usual)
        watched_games = max(1, min(_MOST_WATCHED, int(_WATCHED_SHARE * budget)))
        diagnosis = _findings(trials, Watched(plan.run.manifest, *trials.watch(watched_games)))
        shown = [example.game for weakness in diagnosis.weaknesses for example in weakness.examples]
        if shown and all(bundle.entry != PICKLE for bundle in plan.run.bundles.values()):
            quiet = replace(context, workers=trials.workers, on_progress=lambda played, total: None)
            diagnosis.run = keep_run(plan.of_variants([plan.subject], max(shown) + 1), quiet)
    context.on_progress(trials.games, trials.games)
    return diagnosis


def _findings(trials: Trials, watched: Watched) -> Diagnosis:
    suspects = Suspects(watched)
    chosen = suspects.find(partial(_gains, trials, _SURVEY_SHARE), partial(_gains, trials, _CLOSER_SHARE))
    disagreements = len(watched.disagreements(suspects.everything))
    # What was picked for being large is likely overrated, so it is measured again on new deals.
    last = list(dict.fromkeys([*chosen, suspects.everything])) if disagreements else []
    gains = _gains(trials, 1, last, comparisons=len(last))
    clear = sorted((each for each in chosen if gains[each].is_above(0)), key=lambda each: -gains[each].value)
    latest = {each: gain for each, gain in {**suspects.surveyed, **gains}.items() if len(each.kinds) == 1}
    return Diagnosis(
        setting=trials.setting(),
        coach=watched.game.coach,
        module=_module_of(trials.plan.subject),
        decisions=len(watched.rows),
        disagreements=disagreements,
        weaknesses=[_weakness(watched, each, gains[each]) for each in clear],
        whole_gain=gains.get(suspects.everything),
        largest_unclear=None
        if clear
        else max(latest.values(), key=lambda gain: gain.high or 0, default=None),
    )


def _gains(trials: Trials, share: float, situations: list[Situation], comparisons: int = 1) -> Gains:
    """With that share of the games that are left."""
    if not situations:
        return {}
    variants = [Variant(trials.plan.subject, coached) for coached in (None, *situations)]
    wins = trials.compare(variants, max(1, int(share * (trials.most_games - trials.games)) // len(variants)))
    return {each: wins.gain(number, 0, comparisons) for number, each in enumerate(situations, 1)}


def _weakness(watched: Watched, situation: Situation, gain: Estimate) -> Weakness:
    own, side = watched.game.module("situations"), situation.circumstance
    names: dict[tuple[int, ...], str] = {(kind,): name for kind, name in enumerate(own.KINDS)}
    names |= {kinds: name for name, kinds in own.JOINT_KINDS.items()}
    found = habits_in(watched, situation)
    return Weakness(
        kind=names.get(situation.kinds, ""),
        circumstance="" if side is None else own.CIRCUMSTANCES[side // 2][side % 2],
        gain=gain,
        habits=[each.habit for each in found],
        examples=examples_of(watched, [each.places for each in found]),
    )


def _module_of(subject: LoadedBot) -> str:
    module = PurePath(subject.bundle.entry).stem
    return module if subject.bundle.entry != PICKLE and module.isidentifier() else ""


def _keep_run(store: Store, plan: Plan, context: PlayContext) -> str:
    """Its name comes from what it is, so the same diagnosis finds it again."""
    digest = hashlib.sha256(plan.manifest.model_dump_json(exclude={"created"}).encode()).hexdigest()
    name = f"diagnosis-{plan.manifest.bots[0].name[:30]}-{digest[:6]}"
    try:
        if store.has_run(name):
            return resume_run(RunFolder(store, name), context).name
        return start_run(plan, store, name, context).name
    except StoreError as error:
        context.on_note(f"The examples' games were not stored, so they cannot be replayed. {error}")
        return ""
