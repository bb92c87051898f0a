"""The network that both examples train, and the way to save it as a bot."""

import shutil
from pathlib import Path

import numpy as np
import torch
from torch import nn

INPUTS, MOVES = 175, 13


def new_network(outputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(INPUTS, width), nn.ReLU(), nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, outputs)
    )


def log_chances(scores: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    return scores.masked_fill(masks == 0, -1e9).log_softmax(dim=-1)


def save_as_bot(network: nn.Sequential, folder: Path) -> None:
    *arrays, weights, biases = (each.detach().numpy() for each in network.parameters())
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(folder / "weights.npz", *arrays, weights[:MOVES], biases[:MOVES])
    shutil.copy(Path(__file__).with_name("bot.py"), folder)
    print(f"Saved. Try it: alea duel chip-trick {folder} planner")
