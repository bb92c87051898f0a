"""Plans from keywords, which is shorter than making each request."""

from sim.studies.deck_tuning import plan as tuning
from sim.studies.deck_tuning.request import TuningRequest
from sim.studies.duel import plan as duel
from sim.studies.duel.request import DuelRequest
from sim.studies.sweep import plan as sweep
from sim.studies.sweep.request import SweepRequest
from sim.tournament import plan as run
from sim.tournament.requests import RunRequest


def plan_run(game, bots, store, **options):
    return run.plan_run(RunRequest(game=game, bots=bots, **options), store)


def plan_duel(game, a, b, store, **options):
    return duel.plan_duel(DuelRequest(game=game, a=a, b=b, **options), store)


def plan_sweep(game, vary, bots, store, **options):
    return sweep.plan_sweep(SweepRequest(game=game, vary=vary, bots=bots, **options), store)


def plan_tuning(game, store, **options):
    return tuning.plan_tuning(TuningRequest(game=game, **options), store)
