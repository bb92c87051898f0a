"""The bot's file of weights: the layers of its networks, stacked."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bots.chip_trick import champion
from bots.chip_trick.champion import UNIT
from training.network import Network

SHIPPED = Path(champion.__file__).with_suffix(".npz")
# Of the moves' scores, once training is over. The mixing that keeps training curious costs wins in play.
SHARPENING = 4


def save(networks: Mapping[int, Network], path: Path) -> None:
    """The first layer is stored as integers, which are half the size and add up twice as fast."""
    ordered = [networks[number].layers for number in sorted(networks)]
    first, second, third, last = (np.stack(layers) for layers in zip(*ordered, strict=True))
    whole = np.rint(first / UNIT)
    if not np.all(np.abs(whole) < 2**15):
        raise OverflowError("the first layer has outgrown 16 bits: train at a lower rate")
    second[:, :-1] *= UNIT
    unfinished = path.with_name(f".{path.name}")
    with unfinished.open("wb") as file:
        np.savez_compressed(file, layer0=whole.astype(np.int16), layer1=second, layer2=third, layer3=last)
    unfinished.replace(path)


def load(number: int, path: Path = SHIPPED) -> Network:
    with np.load(path) as stored:
        first, second, third, last = (stored[f"layer{index}"][number] for index in range(4))
    second[:-1] /= UNIT
    return Network([first * UNIT, second, third, last])
