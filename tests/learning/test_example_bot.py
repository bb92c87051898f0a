"""The bot that the learning examples save. Their training needs PyTorch, so a benchmark runs that."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import sim

EXAMPLE = Path(__file__).parents[2] / "examples" / "learning" / "bot.py"


@pytest.mark.slow
def test_the_saved_bot_makes_the_moves_that_its_network_makes_in_the_environment(tmp_path):
    rng, folder = np.random.default_rng(0), tmp_path / "learner"
    arrays = [rng.normal(size=shape).astype(np.float32) for shape in ((16, 175), 16, (13, 16), 13)]
    folder.mkdir()
    shutil.copy(EXAMPLE, folder)
    np.savez(folder / "weights.npz", *arrays)
    run = sim.run("chip-trick", [folder, "careful"], games=30, seed=1, workers=0, results=tmp_path / "store")
    made = run.decisions(bot="learner", observations=True).select("observation", "legal", "move").collect()

    hidden = np.maximum(made["observation"].to_numpy().astype(float) @ arrays[0].T + arrays[1], 0)
    scores = hidden @ arrays[2].T + arrays[3]
    best = [max(legal, key=own.__getitem__) for legal, own in zip(made["legal"], scores, strict=True)]
    assert len(best) > 300
    assert made["move"].to_list() == best
