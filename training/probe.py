"""`python -m training.probe BOT` trains a response to two copies of a built-in bot, and plays it."""

from typing import Annotated

import numpy as np
import typer

from bots.chip_trick.champion import STANDARD
from sim.errors import AleaError
from sim.games.chip_trick.game import GAME
from sim.players.builtin import inline_policy
from training import weights
from training.imitation import imitate
from training.learning import CRITIC_SIZES, Course, learn
from training.matches import NetworkPolicy, win_share
from training.network import Network

COURSE = Course(players=3, batches=320, rate=2e-3, temperatures=(0.03, 0.005), critic_first=40)
WATCHED_GAMES = 900


def _softened() -> Network:
    network = weights.load(STANDARD)
    network.layers[-1] /= weights.SHARPENING
    return network


def respond(rival: Network, course: Course, rng: np.random.Generator) -> Network:
    """The response starts as `champion`, so all its training goes into what it can gain from `rival`."""
    response = _softened()
    learn(course, response, Network.untrained(CRITIC_SIZES, rng, peeks=True), rng, rival)
    return response


def main(
    bot: str,
    seed: Annotated[int, typer.Option(min=0)] = 2,
    effort: Annotated[float, typer.Option(min=0.01, help="Multiplies the length of the training.")] = 1,
    deals: Annotated[int, typer.Option(min=2, help="Of the match, each played from every seat.")] = 4000,
) -> None:
    """Train a response to two copies of a built-in bot, and play it against them."""
    try:
        target = inline_policy(GAME, bot)
    except AleaError as error:
        raise typer.BadParameter(str(error)) from None
    rng, rules = np.random.default_rng(seed), GAME.options().record(3)
    rival = weights.load(STANDARD)
    if bot != "champion":
        rival, agreement = imitate(target, _softened(), rules, round(WATCHED_GAMES * effort), rng)
        typer.echo(f"Training against an imitation, which guesses {agreement:.0%} of the bot's moves.")
    response = NetworkPolicy(respond(rival, COURSE.scaled(effort), rng), rules, greedy=True)
    share = win_share(response, target, rules, deals, f"probe {seed}")
    typer.echo(f"Against two {bot}, the response wins {share}.")


if __name__ == "__main__":
    typer.run(main)
