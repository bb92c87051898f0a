"""Plays a bot's tuning, and writes the tuned bot."""

from collections.abc import Callable, Sequence
from functools import partial

from sim.errors import AleaError
from sim.estimate import Estimate
from sim.parameters import Values
from sim.stats.gains import PairedWins
from sim.studies.bot_tuning.plan import BotTuningPlan
from sim.studies.bot_tuning.request import FEWEST_GAMES
from sim.studies.bot_tuning.result import BotTuning, Naming, TunedParameter
from sim.studies.bot_tuning.tuner import CONFIRMATION, Tuner
from sim.tournament.runner import PlayContext
from sim.tournament.trials.playing import Trials, Variant, open_trials
from sim.tournament.trials.result import Conduct

COMPILED_GAMES, OTHER_GAMES = 2_000_000, 250_000
_PARAMETERS_A_BUDGET = 8
_MOST_SECONDS = 1800.0
_SECONDS_AFTER_AN_INTERRUPT = 5.0


def play_bot_tuning(
    plan: BotTuningPlan, context: PlayContext, on_interrupt: Callable[[Naming], None] = lambda best: None
) -> BotTuning:
    """After one interrupt, it briefly confirms its best values so far. A second one ends it."""
    with open_trials(plan.trials, context) as trials:
        games = max(FEWEST_GAMES, trials.set_budget(plan.request.games, _usual_games(plan), _MOST_SECONDS))
        tuner = Tuner(plan.ranges, plan.trials.run.manifest.seed, partial(_compare, plan, trials))
        searching, is_interrupted = None, False
        try:
            tuner.choose(games)
            searching = _take_conduct(trials)
            gain = tuner.confirm(min(games - trials.games, 2 * games * CONFIRMATION // 100))
        except KeyboardInterrupt:
            on_interrupt(plan.naming(tuner.best))
            searching, is_interrupted = searching or _take_conduct(trials), True
            gain = _confirm_briefly(tuner, trials, games)
        parameters = [
            TunedParameter(each, tuner.best[each.name], tuner.effects.get(each.name)) for each in plan.ranges
        ]
        values, naming = plan.all_values(tuner.best), plan.naming(tuner.best)
        tuning = BotTuning(trials.setting(), searching, parameters, values, naming, gain, is_interrupted)
        return _written(tuning, plan)


def _usual_games(plan: BotTuningPlan) -> int:
    games = COMPILED_GAMES if plan.trials.subject.bot.form == "compiled" else OTHER_GAMES
    return games * -(-len(plan.ranges) // _PARAMETERS_A_BUDGET)


def _compare(plan: BotTuningPlan, trials: Trials, candidates: Sequence[Values], deals: int) -> PairedWins:
    subject = plan.trials.subject
    bots = [subject.with_values(plan.parameters, values) for values in candidates]
    return trials.compare([Variant(each, is_expendable=each.bot != subject.bot) for each in bots], deals)


def _take_conduct(trials: Trials) -> Conduct:
    """So that the faults of values that were dropped are not laid to the tuned bot."""
    so_far = trials.ledger.conduct.get(0, Conduct())
    trials.ledger.conduct[0] = Conduct(habits=so_far.habits)
    return so_far


def _confirm_briefly(tuner: Tuner, trials: Trials, budget: int) -> Estimate:
    affordable = int(_SECONDS_AFTER_AN_INTERRUPT * trials.workers.slots() / trials.ledger.seconds_a_game)
    games = max(2, min(affordable, budget * CONFIRMATION // 100, budget - trials.games))
    trials.most_games = trials.games + games
    return tuner.confirm(games)


def _written(tuning: BotTuning, plan: BotTuningPlan) -> BotTuning:
    """A disk that has filled up meanwhile must not cost the result."""
    if plan.target is None:
        return tuning
    try:
        plan.target.write(tuning.values)
    except AleaError as error:
        return tuning._replace(write_error=error)
    return tuning._replace(out=plan.target.path)
