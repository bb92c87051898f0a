"""Policy gradient with an entropy bonus, over all the legal moves of each decision."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numba import types

from bots.chip_trick.champion import (
    FEATURES,
    FIRST_HIGH_LIMIT,
    HALVED,
    HIGH_LIMITS,
    LOW_LIMITS,
    OUTPUTS,
    WIDTH,
)
from sim.engine.jit import machine_code
from sim.games.chip_trick.game import GAME
from sim.games.chip_trick.state import RED_FIRST
from training.network import BATCH, Network
from training.rounds import ROUNDS, STEP, Tables, move_chances, softmax
from training.sights import CRITIC_FEATURES, SIGHT, kernel
from training.stakes import ENDINGS

POLICY_SIZES = (FEATURES, WIDTH, 64, 32, OUTPUTS)
CRITIC_SIZES = (CRITIC_FEATURES, 128, 32, 32, ENDINGS)

_LIMITS = {
    LOW_LIMITS: range(9, FIRST_HIGH_LIMIT),
    HIGH_LIMITS: range(FIRST_HIGH_LIMIT, 44),
    HALVED: range(9, 44),
}
_LIKELY_LIMITS = range(15, 31)


class Course(NamedTuple):
    """One stretch of training."""

    players: int
    batches: int  # of `ROUNDS` rounds
    family: int = LOW_LIMITS  # of rules, as `champion` groups them
    varied: float = 0.0  # the share of rounds under other rules of that family than its plainest
    rate: float = 3e-3  # at first; it falls to nothing
    temperatures: tuple[float, float] = (0.06, 0.01)  # the weight of entropy, at first and at last
    only: tuple[Mapping[str, Any], ...] = ()  # options to train on, in place of the family's
    critic_first: int = 0  # batches before the policy starts to learn

    def scaled(self, effort: float) -> Self:
        return self._replace(
            batches=math.ceil(self.batches * effort), critic_first=int(self.critic_first * effort)
        )


def _policy_slopes(
    outputs: np.ndarray, steps: np.ndarray, sights: np.ndarray, picks: np.ndarray, temperature: float
) -> None:
    """Replace the outputs by the slope there of minus (expected worth + temperature * entropy)."""
    for index in range(len(picks)):
        step, sight, row = steps[picks[index]], sights[picks[index]], outputs[index]
        move_chances(sight, row, step.chances)
        mean = 0.0
        for place in range(sight.moves):
            step.worths[place] -= temperature * math.log(step.chances[place])
            mean += step.chances[place] * step.worths[place]
        for column in range(len(row)):
            row[column] = 0
        for place in range(sight.moves):
            for part in range(3):
                row[sight.outputs[place, part]] += step.chances[place] * (mean - step.worths[place])


def _critic_slopes(outputs: np.ndarray, steps: np.ndarray, picks: np.ndarray, endings: int) -> None:
    """Replace the outputs by the slope there of the cross-entropy with each step's outlook."""
    for index in range(len(picks)):
        row, outlook = outputs[index], steps[picks[index]].outlook
        softmax(row, endings)
        for column in range(len(row)):
            row[column] = row[column] - outlook[column] if column < endings else 0


_MATRIX, _STEPS, _PICKS = (
    machine_code.array(np.float32, 2),
    machine_code.array(STEP),
    machine_code.array(np.int64),
)
policy_slopes = kernel(_policy_slopes, _MATRIX, _STEPS, machine_code.array(SIGHT), _PICKS, types.float64)
critic_slopes = kernel(_critic_slopes, _MATRIX, _STEPS, _PICKS, types.int64)


def draw_rules(course: Course, rng: np.random.Generator) -> np.ndarray:
    """Rules for each round of a batch. The limits that a designer is likely to try come most often."""
    if course.only:
        records = np.concatenate([GAME.options(**each).record(course.players) for each in course.only])
        return records[rng.integers(len(records), size=ROUNDS)]
    over_limit = "halved" if course.family == HALVED else "bust"
    rules = np.repeat(GAME.options.parse({"over_limit": over_limit}).record(course.players), ROUNDS)
    changed = (rng.random(ROUNDS) < course.varied) & (rng.random((3, ROUNDS)) < [[0.7], [0.25], [0.3]])
    changed[0] |= course.family == HIGH_LIMITS
    limits = np.array(_LIMITS[course.family])
    weights = np.where(np.isin(limits, _LIKELY_LIMITS), 1, 0.15)
    rules["limit"][changed[0]] = rng.choice(limits, changed[0].sum(), p=weights / weights.sum())
    rules["lowest_bust_wins"][changed[1]] = True
    rules["red_first"][changed[2]] = rng.integers(1, len(RED_FIRST), changed[2].sum())
    return rules


def shuffled_parts(places: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield from np.array_split(rng.permutation(places), math.ceil(len(places) / BATCH))


def learn(
    course: Course,
    policy: Network,
    critic: Network,
    rng: np.random.Generator,
    rival: Network | None = None,
    on_batch: Callable[[int], None] | None = None,
) -> None:
    """Train `policy` and `critic`: by self-play, or in one seat against copies of a fixed `rival`."""
    tables = Tables(course.players, rng)
    steps, sights = tables.steps, tables.sights
    hot, cold = course.temperatures
    for batch in range(course.batches):
        progress = batch / course.batches
        rate, temperature = course.rate * min(1, 1.5 * (1 - progress)), hot * (cold / hot) ** progress
        count, own = tables.play(draw_rules(course, rng), policy, critic, rival)
        for picks in shuffled_parts(np.arange(count), rng):
            outputs = critic.forward(sights, picks)
            critic_slopes(outputs, steps, picks, (1 << tables.seats) - 1)
            critic.backward(sights, picks, outputs)
            critic.descend(rate)
        for picks in shuffled_parts(own, rng) if batch >= course.critic_first else ():
            outputs = policy.forward(sights, picks)
            policy_slopes(outputs, steps, sights, picks, temperature)
            policy.backward(sights, picks, outputs)
            policy.descend(rate)
        if on_batch:
            on_batch(batch + 1)
