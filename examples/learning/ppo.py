"""Trains a policy for 12 Chip Trick with PPO, and saves it as a bot.

python examples/learning/ppo.py FOLDER [--steps N] [--seed S]
"""

import argparse
from pathlib import Path
from typing import Any

import torch
from network import MOVES, log_chances, new_network, save_as_bot

import sim

ENVS, LENGTH, MINIBATCH = 4096, 16, 2048
RATE, CLIP, TRACE, ENTROPY = 3e-3, 0.2, 0.8, 0.02
OPPONENTS = ["ducker", "planner", "champion"]
# One round teaches nearly all that a game does, and its reward comes five times as soon.
RULES = {"tiles_to_win": 1}


@torch.no_grad()
def play(envs: Any, seen: Any, network: torch.nn.Module) -> tuple[Any, list[torch.Tensor], float]:
    """The last observation, the decisions that were made, and the share of the games that were won."""
    steps = []
    for _ in range(LENGTH):
        numbers, masks = torch.from_numpy(seen["observation"]), torch.from_numpy(seen["action_mask"])
        outputs = network(numbers)
        logs = log_chances(outputs[:, :MOVES], masks)
        moves = (logs - torch.rand_like(logs).log().neg().log()).argmax(dim=1, keepdim=True)
        seen, rewards, is_over, _, _ = envs.step(moves[:, 0].numpy())
        ending = torch.from_numpy(rewards), torch.from_numpy(is_over)
        steps.append((numbers, masks, moves, logs.gather(1, moves), outputs[:, MOVES], *ending))
    *decisions, values, rewards, is_over = map(torch.stack, zip(*steps, strict=True))

    returns, ahead = torch.empty_like(values), network(torch.from_numpy(seen["observation"]))[:, MOVES]
    for step in reversed(range(LENGTH)):
        returns[step] = torch.where(is_over[step], rewards[step], ahead)
        ahead = TRACE * returns[step] + (1 - TRACE) * values[step]
    is_decision = decisions[1].any(dim=2) > 0  # the step after a game's end only resets it
    batch = [each[is_decision] for each in (*decisions, returns, returns - values)]
    return seen, batch, float(rewards.sum() / is_over.sum())


def learn(
    network: torch.nn.Module, optimiser: torch.optim.Optimizer, batch: list[torch.Tensor], heat: float
) -> None:
    for picks in torch.randperm(len(batch[0])).split(MINIBATCH):
        numbers, masks, moves, old_logs, returns, advantages = (each[picks] for each in batch)
        outputs, advantages = network(numbers), advantages / batch[-1].std()
        logs = log_chances(outputs[:, :MOVES], masks)
        ratios = (logs.gather(1, moves) - old_logs).exp()[:, 0]
        gain = torch.minimum(ratios * advantages, ratios.clamp(1 - CLIP, 1 + CLIP) * advantages)
        entropy = -(logs.exp() * logs).sum(dim=1)
        loss = ((outputs[:, MOVES] - returns) ** 2 - gain - heat * entropy).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()


def train(steps: int, seed: int) -> torch.nn.Sequential:
    torch.manual_seed(seed)
    envs = sim.gym.vector_env("chip-trick", OPPONENTS, num_envs=ENVS, rules=RULES)
    network = new_network(outputs=MOVES + 1, width=128)  # a score for each move, and the chance to win
    optimiser, (seen, _) = torch.optim.Adam(network.parameters()), envs.reset(seed=seed)
    updates, first = max(1, steps // (ENVS * LENGTH)), next(network.parameters())
    for update in range(updates):
        left = 1 - update / updates
        optimiser.param_groups[0]["lr"] = RATE * left
        seen, batch, share = play(envs, seen, network)
        learn(network, optimiser, batch, ENTROPY * left)
        if update % 25 == 0:
            print(f"{update * ENVS * LENGTH:>11,} steps: it wins {share:.0%} of its rounds", flush=True)
    # Inputs that never changed here, such as the tiles, will in a whole game. Fold them into the biases.
    with torch.no_grad():
        is_constant = (batch[0] == batch[0][0]).all(dim=0)
        list(network.parameters())[1] += first[:, is_constant] @ batch[0][0, is_constant]
        first[:, is_constant] = 0
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a policy with PPO, and save it as a bot.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, default=25_000_000)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    save_as_bot(train(given.steps, given.seed), given.folder)
