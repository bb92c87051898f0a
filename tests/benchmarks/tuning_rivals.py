"""Two other ways to tune a bot. Each starts from the bot's defaults, and only searches with its games."""

import numpy as np
import optuna

from sim.studies.bot_tuning.ranges import ranges_of

_SPSA_STEPS, _SPSA_CALIBRATION = 1000, 20


def with_optuna(table, games, trials, seed):
    """Its default sampler. All trials play the same deals, so that they are compared as fairly as can be."""

    def share(trial):
        table.begin(f"optuna {seed}")
        values = {each.name: _suggested(trial, each) for each in ranges}
        return table.compare([values], games // trials).shares[0]

    ranges = ranges_of(table.parameters, {})
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({each.name: each.start for each in ranges})
    study.optimize(share, trials)
    return study.best_params


def _suggested(trial, span):
    if isinstance(span.low, bool):
        return trial.suggest_categorical(span.name, [False, True])
    suggest = trial.suggest_float if isinstance(span.low, float) else trial.suggest_int
    return suggest(span.name, span.low, span.high)


def with_spsa(table, games, reach, seed):
    """With Spall's exponents, and both sides on the same deals. `reach` is the first nudge, as a share of
    each range. The first slopes set the step size, so that an early step is half of that."""

    def values_at(place):
        return {each.name: each.value_at(at) for each, at in zip(ranges, place, strict=True)}

    def slope(place, nudge):
        signs = rng.choice([-1, 1], len(ranges))
        sides = [values_at(place + nudge * signs), values_at(place - nudge * signs)]
        up, down = table.compare(sides, games // (2 * (_SPSA_STEPS + _SPSA_CALIBRATION))).shares
        return (up - down) / (2 * nudge) * signs

    table.begin(f"spsa {seed}")
    ranges, rng, delay = ranges_of(table.parameters, {}), np.random.default_rng(seed), _SPSA_STEPS / 10
    place = np.array([each.place_of(each.start) for each in ranges])
    size = reach / 2 / np.abs([slope(place, reach) for _ in range(_SPSA_CALIBRATION)]).mean()
    for step in range(_SPSA_STEPS):
        gain = size * ((1 + delay) / (1 + delay + step)) ** 0.602
        place = np.clip(place + gain * slope(place, reach / (1 + step) ** 0.101), 0, 1)
    return values_at(place)
