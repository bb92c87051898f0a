"""`python -m training` trains the four networks of `champion`, and writes its weights."""

import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from bots.chip_trick.champion import STANDARD
from training import weights
from training.learning import CRITIC_SIZES, POLICY_SIZES, Course, learn
from training.network import Network

# By network. The first starts from nothing, and each of the others from the first.
COURSES = {
    STANDARD: Course(players=3, batches=2000, temperatures=(0.06, 0.012)),
    2: Course(players=2, batches=200, varied=0.4, temperatures=(0.04, 0.01)),
    3: Course(players=3, batches=130, varied=1.0, temperatures=(0.04, 0.015)),
    4: Course(players=4, batches=120, varied=0.3, temperatures=(0.04, 0.012)),
}
# Habits from the default rules and three players die hard, so these networks are softened and trained on.
SECOND_COURSES = {
    3: Course(players=3, batches=1600, varied=1.0, rate=5e-3, temperatures=(0.07, 0.015), critic_first=15),
    4: Course(players=4, batches=300, varied=0.3, rate=5e-3, temperatures=(0.05, 0.015), critic_first=15),
}
SOFTENING = 0.5  # of the moves' scores


def first_stage(seed: int, effort: float, out: Path) -> None:
    policies, rng = {}, np.random.default_rng(seed)
    start = Network.untrained(POLICY_SIZES, rng), Network.untrained(CRITIC_SIZES, rng, peeks=True)
    for number, course in COURSES.items():
        policy, critic = start if number == STANDARD else (start[0].copy(), start[1].copy())
        learn(course.scaled(effort), policy, critic, rng)
        policies[number] = policy
        _report(1, number)
    weights.save(policies, out)


def second_stage(seed: int, effort: float, out: Path) -> None:
    """Goes on from the file of the first stage."""
    policies = {number: weights.load(number, out) for number in COURSES}
    for number, course in SECOND_COURSES.items():
        rng = np.random.default_rng([seed, number])
        policies[number].layers[-1] *= SOFTENING
        learn(course.scaled(effort), policies[number], Network.untrained(CRITIC_SIZES, rng, peeks=True), rng)
        _report(2, number)
    for policy in policies.values():
        policy.layers[-1] *= weights.SHARPENING
    weights.save(policies, out)


def _report(stage: int, number: int) -> None:
    typer.echo(f"Stage {stage} of 2, network {number}: {time.process_time():.0f} s of CPU so far", err=True)


def main(
    seed: Annotated[int, typer.Option(min=0)] = 1,
    effort: Annotated[float, typer.Option(min=0.001, help="Multiplies the length of the training.")] = 1,
    out: Annotated[Path, typer.Option(dir_okay=False)] = weights.SHIPPED,
) -> None:
    """Train the four networks of `champion`, and write its weights."""
    if not out.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {out.parent}. Make it first.", param_hint="--out")
    first_stage(seed, effort, out)
    second_stage(seed, effort, out)


if __name__ == "__main__":
    typer.run(main)
