"""`python -m training` trains the networks of `champion`, and writes its weights."""

import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from bots.chip_trick.champion import (
    FAMILIES,
    FREE_TAKES,
    FROM_24,
    FROM_26,
    FROM_28,
    HALVED,
    HALVED_FROM_24,
    HIGH_LIMITS,
    LOW_LIMITS,
    STANDARD,
)
from training import weights
from training.learning import CRITIC_SIZES, POLICY_SIZES, Course, learn
from training.network import Network

OF_2, OF_3, OF_4 = range(0, STANDARD, FAMILIES)
_FRESH, _ONWARD = (0.06, 0.013), (0.05, 0.012)  # temperatures
_HALVED_FROM_24 = tuple(
    {"over_limit": "halved", "limit": limit} for limit in (*range(24, 28), *range(24, 31))
)


def _narrow(rule: str, *values: object) -> Course:
    return Course(3, 1000, temperatures=(0.04, 0.008), only=tuple({rule: value} for value in values))


# For each network: the one that it starts from, if any, and its course.
COURSES: dict[int, tuple[int | None, Course]] = {
    OF_3 + LOW_LIMITS: (None, Course(3, 3000, LOW_LIMITS, varied=1, temperatures=_FRESH)),
    OF_3 + HIGH_LIMITS: (None, Course(3, 4000, HIGH_LIMITS, varied=1, temperatures=_FRESH)),
    STANDARD: (OF_3 + LOW_LIMITS, Course(3, 2200, temperatures=_ONWARD)),
    OF_3 + HALVED: (OF_3 + LOW_LIMITS, Course(3, 1800, HALVED, varied=0.8, temperatures=_ONWARD)),
    OF_2 + LOW_LIMITS: (OF_3 + LOW_LIMITS, Course(2, 1400, LOW_LIMITS, varied=0.7, temperatures=_ONWARD)),
    OF_2 + HIGH_LIMITS: (OF_3 + HIGH_LIMITS, Course(2, 1200, HIGH_LIMITS, varied=1, temperatures=_ONWARD)),
    OF_2 + HALVED: (OF_3 + HALVED, Course(2, 900, HALVED, varied=0.8, temperatures=_ONWARD)),
    OF_4 + LOW_LIMITS: (OF_3 + LOW_LIMITS, Course(4, 1400, LOW_LIMITS, varied=0.7, temperatures=_ONWARD)),
    OF_4 + HIGH_LIMITS: (OF_3 + HIGH_LIMITS, Course(4, 1000, HIGH_LIMITS, varied=1, temperatures=_ONWARD)),
    OF_4 + HALVED: (OF_3 + HALVED, Course(4, 800, HALVED, varied=0.8, temperatures=_ONWARD)),
    FREE_TAKES: (OF_3 + LOW_LIMITS, _narrow("red_first", "nobody", "nobody", "winner")),
    FROM_24: (OF_3 + HIGH_LIMITS, _narrow("limit", 24, 25)),
    FROM_26: (OF_3 + HIGH_LIMITS, _narrow("limit", 26, 27)),
    FROM_28: (OF_3 + HIGH_LIMITS, _narrow("limit", 28, 29, 30)),
    HALVED_FROM_24: (OF_3 + HIGH_LIMITS, Course(3, 2400, temperatures=(0.05, 0.008), only=_HALVED_FROM_24)),
}
SOFTENING = (
    0.5  # of the moves' scores, so that a network can unlearn the habits of the one that it starts from
)


def trained(seed: int, effort: float) -> dict[int, Network]:
    pairs: dict[int, tuple[Network, Network]] = {}
    for number, (parent, course) in COURSES.items():
        rng = np.random.default_rng([seed, number])
        if parent is None:
            policy = Network.untrained(POLICY_SIZES, rng)
            critic = Network.untrained(CRITIC_SIZES, rng, peeks=True)
        else:
            policy, critic = (network.copy() for network in pairs[parent])
            policy.layers[-1] *= SOFTENING
        learn(course.scaled(effort), policy, critic, rng)
        pairs[number] = policy, critic
        typer.echo(
            f"Network {len(pairs)} of {len(COURSES)}: {time.process_time():.0f} s of CPU so far", err=True
        )
    return {number: policy for number, (policy, _) in pairs.items()}


def main(
    seed: Annotated[int, typer.Option(min=0)] = 1,
    effort: Annotated[float, typer.Option(min=0.001, help="Multiplies the length of the training.")] = 1,
    out: Annotated[Path, typer.Option(dir_okay=False)] = weights.SHIPPED,
) -> None:
    """Train the networks of `champion`, and write its weights."""
    if not out.parent.is_dir():
        raise typer.BadParameter(f"there is no folder {out.parent}. Make it first.", param_hint="--out")
    policies = trained(seed, effort)
    for policy in policies.values():
        policy.layers[-1] *= weights.SHARPENING
    weights.save(policies, out)


if __name__ == "__main__":
    typer.run(main)
