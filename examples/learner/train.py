"""Trains a linear policy for 12 Chip Trick by self-play, and saves it as a bot.

python examples/learner/train.py FOLDER [--games N] [--seed S]
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import sim.pettingzoo

GAMES_A_STEP = 10
STEP_SIZE = 0.04


def play(env: Any, weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One game. Returns REINFORCE's gradient: towards the winner's moves, away from the losers'."""
    env.reset()
    towards_own_moves = {agent: np.zeros_like(weights) for agent in env.agents}
    gradient = np.zeros_like(weights)
    for agent in env.agent_iter():
        seen, reward, is_over, _, _ = env.last()
        if is_over:
            gradient += (reward - 1 / env.max_num_agents) * towards_own_moves[agent]
            env.step(None)
            continue
        logits = np.where(seen["action_mask"], seen["observation"] @ weights, -np.inf)
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        move = rng.choice(len(chances), p=chances)
        towards_own_moves[agent] += np.outer(seen["observation"], (np.arange(len(chances)) == move) - chances)
        env.step(move)
    return gradient


def train(games: int, seed: int) -> np.ndarray:
    env = sim.pettingzoo.env("chip-trick", players=3, rules={"tiles_to_win": 1})  # short games teach faster
    env.reset(seed=seed)
    rng = np.random.default_rng(seed)
    inputs, moves = env.observation_space("player_0")["observation"].shape[0], env.action_space("player_0").n
    weights, squares = np.zeros((inputs, moves)), 1e-8
    for _ in range(games // GAMES_A_STEP):
        gradient = sum(play(env, weights, rng) for _ in range(GAMES_A_STEP))
        squares += np.mean(np.square(gradient))
        weights += STEP_SIZE * gradient / np.sqrt(squares)  # steps shrink as evidence builds up
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a small policy, and save it as a bot.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    np.save(given.folder / "weights.npy", train(given.games, given.seed))
    (given.folder / "bot.py").write_bytes(Path(__file__).with_name("bot.py").read_bytes())
    print(f"Saved. Try it: alea duel chip-trick {given.folder} random")
