"""How named bots and Python's arguments become a run."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest

import sim
from sim import AleaError
from sim.players.bundle import read_bundle
from sim.players.naming import resolve_one
from sim.store import Store
from sim.store.manifest import Note
from sim.store.registry import Registry
from tests.support.plans import plan_run
from tests.support.processes import run

BOT = 'from sim import bot\n@bot("216")\ndef {name}(view, rng):\n    return view.legal[{pick}]\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, name="mine", pick=0, more=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(BOT.format(name=name, pick=pick) + more)


def register(name, store):
    bot, bundle, _ = resolve_one(name, None, Store(store))
    Registry(Store(store)).add(bot, bundle.files)
    return bot


@pytest.mark.parametrize("store", ["results", "."])
def test_a_bots_folder_leaves_out_a_store_and_an_environment_inside_it(tmp_path, store):
    write("bot.py")
    sim.run("216", ".", 2, workers=0, results=store)
    register(".", tmp_path / store)
    write("env/lib/module.py")
    Path("env/pyvenv.cfg").touch()
    assert list(read_bundle(".").files) == ["bot.py"]


def test_a_folder_of_entries_passes_over_its_store(tmp_path):
    write("mine.py")
    sim.run("216", ".", 2, workers=0)
    assert plan_run("216", ".", Store(tmp_path / "results")).manifest.labels == ("mine",)


def test_entries_of_one_name_are_traced_to_their_folders(tmp_path):
    for author, pick in (("ann", 0), ("bob", 0), ("cy", -1)):
        write(f"entries/{author}/bot.py", pick=pick)
    manifest = plan_run("216", "entries", Store(tmp_path)).manifest
    alike, other = manifest.labels
    assert manifest.notes[1:] == (
        Note(text=f"{alike} was read from ann and bob, which are alike.", audience="organiser"),
        Note(text=f"{other} was read from cy.", audience="organiser"),
    )


def test_a_run_says_when_a_built_in_hides_a_registered_bot(tmp_path):
    write("mine.py", name="hasty")
    own = register("mine.py", tmp_path)
    assert (
        f"The registered one is hasty@{own.short_version}"
        in plan_run("216", "hasty", Store(tmp_path)).manifest.notes[1].text
    )


def test_a_fixed_seat_takes_one_bot(tmp_path):
    write("two.py", more=BOT.format(name="other", pick=-1))
    with pytest.raises(AleaError, match="several bots: mine, other"):
        plan_run("216", "two.py,hasty", Store(tmp_path), fixed_seats=True)


def test_a_path_with_a_comma_can_be_named_alone():
    write("a,b/mine.py")
    words = [
        "run",
        "216",
        "--bots",
        "a,b/mine.py",
        "--bots",
        "hasty,random",
        "--games",
        6,
        "--workers",
        0,
        "--json",
    ]
    report = json.loads(run([sys.executable, "-m", "sim", *words]).stdout)
    assert {bot["name"] for bot in report["bots"]} == {"mine", "hasty", "random"}


@pytest.mark.parametrize(
    "bots", [{"thrifty", "hasty"}, ("hasty", "thrifty"), iter(["hasty", "thrifty"])], ids=type
)
def test_bots_and_numbers_may_be_of_any_natural_type(bots):
    played = sim.run(216, bots, np.int64(9), players=np.int64(3), workers=np.int64(0), seed=1)
    assert played.games().collect()["bot"].to_list()[:3] == ["hasty", "hasty", "thrifty"]


@pytest.mark.parametrize(
    "wrong",
    [{"rules": ["target=5"]}, {"name": 7}, {"move_time": None}, {"workers": 1.5}, {"bots": [3]}],
    ids=str,
)
def test_an_argument_of_the_wrong_type_is_named_and_makes_no_run(tmp_path, wrong):
    (name,) = wrong
    cause = "3 is not a bot" if name == "bots" else f"`{name}` cannot be .* It must be a valid"
    with pytest.raises(sim.InvalidOptionError, match=cause):
        sim.run("216", **wrong)
    assert not list(tmp_path.iterdir())


def test_a_script_without_a_main_guard_is_told_to_add_one():
    write("script.py", more='import sim\nsim.run("216", [mine], 2, workers=0)\n')
    assert (
        'Put it under `if __name__ == "__main__":`'
        in run([sys.executable, "script.py"]).stderr.splitlines()[-1]
    )
