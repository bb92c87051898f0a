"""The examples of the forward model and of PettingZoo run as they are written."""

import runpy

import numpy as np

from sim import Rng
from sim.games import chip_trick, dice216
from tests.test_bot_docs import DOCS, blocks

MODEL, LEARNING = ((DOCS / name).read_text("utf-8") for name in ("forward-model.md", "learning.md"))


def ran(code, folder):
    (folder / "example.py").write_text(code)
    return runpy.run_path(folder / "example.py")


def test_the_sampler_does_not_bust_itself_with_its_last_take(tmp_path):
    view = chip_trick.make_view(hand=(), table=(12, 4, 9), taking=True, banked=[(1, 2, 10)])
    assert ran(blocks(MODEL, "python")[0], tmp_path)["sampler"](view, Rng(1)) == 4


def test_the_racer_takes_the_card_that_wins(tmp_path):
    cards = [{"kind": "sum_at_least", "total": 3, "points": points} for points in (1, 30)]
    view = dice216.make_view(dice=(1, 2, 4), display=cards, can_reroll=False, scores=(80, 99), seat=1)
    assert ran(blocks(MODEL, "python")[1], tmp_path)["racer"](view, Rng(1)) == dice216.claim(view.display[1])


def test_the_reference_lists_every_member_of_a_state():
    members = [name for name in vars(chip_trick.State) if not name.startswith("_")]
    assert [name for name in members if f"| `{name}" not in MODEL] == []


def test_the_pettingzoo_example_plays_a_game_to_its_end(tmp_path):
    names = ran(blocks(LEARNING, "python")[0], tmp_path)
    assert names["env"].agents == []
    assert not np.any(names["seen"]["action_mask"])
