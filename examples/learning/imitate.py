"""Teaches a network the moves of `champion` in a run's decisions, and saves it as a bot.

python examples/learning/imitate.py FOLDER [--games N]
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl
import torch
from network import MOVES, log_chances, new_network, save_as_bot

import sim

PASSES, MINIBATCH, RATE = 4, 512, 3e-3


def lessons(games: int) -> list[torch.Tensor]:
    """What `champion` saw, which moves it had, and which it made."""
    with tempfile.TemporaryDirectory() as store:
        run = sim.run("chip-trick", ["champion", "planner"], games=games, seed=1, workers=0, results=store)
        mask = pl.concat_arr(pl.col("legal").list.contains(move) for move in range(MOVES))
        decisions = run.decisions(bot="champion", observations=True)
        table = decisions.select("observation", mask, pl.col("move").cast(pl.Int64)).collect()
    return [torch.from_numpy(column.to_numpy(writable=True)) for column in table]


def train(numbers: torch.Tensor, masks: torch.Tensor, moves: torch.Tensor) -> torch.nn.Sequential:
    torch.manual_seed(1)
    network = new_network(outputs=MOVES, width=256)
    optimiser = torch.optim.Adam(network.parameters())
    for done in range(PASSES):
        optimiser.param_groups[0]["lr"] = RATE * (1 - done / PASSES)
        for picks in torch.randperm(len(moves)).split(MINIBATCH):
            logs = log_chances(network(numbers[picks]), masks[picks])
            optimiser.zero_grad()
            torch.nn.functional.nll_loss(logs, moves[picks]).backward()
            optimiser.step()
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Imitate champion, and save the result as a bot.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=30_000)
    given = parser.parse_args()
    save_as_bot(train(*lessons(given.games)), given.folder)
