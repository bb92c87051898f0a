"""Tuning real bots, from the command and from Python."""

import functools
import json
from pathlib import Path

import pytest

import sim
from sim.players.bundle import read_bundle
from sim.players.naming import resolve_one
from sim.store import Store
from sim.studies.bot_tuning.plan import plan_bot_tuning
from sim.studies.bot_tuning.playing import play_bot_tuning
from sim.studies.bot_tuning.request import BotTuningRequest
from sim.studies.bot_tuning.search import Search
from sim.studies.bot_tuning.writing import Target
from sim.tournament.runner import PlayContext
from tests.cli.conftest import command  # noqa: F401

WARY = """from sim import bot

@bot("chip-trick", tune={"greedy": (False, True)})
def wary(view, rng, greedy=True, spare=1):  # greedy=True
    return view.legal[-1] if greedy or not view.taking else view.legal[0]
"""
QUICKLY = ("--against", "highest", "--workers", 0, "--seed", 1)


@pytest.fixture
def alea(command):  # noqa: F811
    Path("wary.py").write_text(WARY)
    return functools.partial(command, "tune-bot")


def plan(bot, **options):
    return plan_bot_tuning(BotTuningRequest(bot=bot, seed=1, **options), Store(Path("results")))


def defaults_of(bot):
    loaded = resolve_one(bot, None, Store(Path("results")))
    assert not loaded.bot.params
    return {name: each.default for name, each in loaded.declared_parameters().items()}


def test_the_command_reports_a_gain_and_writes_the_bot_with_the_values_that_were_set(alea):
    status, output, errors = alea("wary.py+spare=5", "--games", 2000, "--out", "new.py", "--json", *QUICKLY)
    report = json.loads(output)
    assert (status, report["params"], report["warnings"]) == (0, {"greedy": False, "spare": 5}, []), errors
    assert 0 < report["elo_low"] < report["elo"] < report["elo_high"]
    assert 0 < report["confirmation_games"] < report["games"] <= 2000
    assert (report["tuned"], report["parameters"][0]["matters"]) == ("wary.py+greedy=false+spare=5", "yes")
    assert Path("new.py").read_text() == WARY.replace("greedy=True, spare=1", "greedy=False, spare=5")
    assert not Path("results").exists()


def test_a_partial_is_played_from_memory_and_an_idle_parameter_gains_nothing(alea):
    @sim.bot("chip-trick", tune={"unused": (1, 2)})
    def still(view, rng, unused=1):
        return view.legal[-1] if not view.taking else view.legal[0]

    tuning = sim.tune_bot(functools.partial(still, unused=2), ["careful"], games=8000, workers=0, seed=1)
    assert (tuning.params, tuning.elo, tuning.report()["gained"]) == ({"unused": 2}, 0, False)
    assert str(tuning).startswith("Nothing was gained")
    assert "unused does not matter" in tuning._repr_html_()


def test_a_value_that_kills_the_bot_counts_as_bad_unless_the_bot_was_named_with_it(alea):
    Path("wary.py").write_text(
        WARY.replace("    return", "    greedy or __import__('os')._exit(1)\n    return")
    )
    status, output, errors = alea("wary.py", "--games", 100, *QUICKLY)
    assert (status, output.split(".")[0]) == (0, "Nothing was gained")
    assert "While values were tried, wary forfeited" in errors
    status, _, errors = alea("wary.py+greedy=false", "--games", 100, *QUICKLY)
    assert (status, "was disqualified" in errors) == (2, True)


def test_an_interrupt_gives_the_best_so_far_and_writes_it(alea, monkeypatch):
    play = Search.play_generation

    def interrupted_later(search, *arguments):
        if search.best == {"greedy": False}:
            raise KeyboardInterrupt
        play(search, *arguments)

    monkeypatch.setattr(Search, "play_generation", interrupted_later)
    status, output, errors = alea("wary.py", "--games", 3000, "--out", "new.py", *QUICKLY)
    assert (status, "Stopping" in errors, "stopped early" in output) == (130, True, True)
    assert "Name the tuned bot as wary.py+greedy=false" in output
    assert "greedy=False" in Path("new.py").read_text()


def test_a_second_interrupt_ends_it_at_once(alea):
    def interrupt_each_trial(games, most):
        if games:
            raise KeyboardInterrupt

    def interrupt_again(best):
        raise KeyboardInterrupt

    context = PlayContext(0, on_progress=interrupt_each_trial)
    with pytest.raises(KeyboardInterrupt):
        play_bot_tuning(plan("wary.py", games=1000, out="new.py"), context, interrupt_again)
    assert not Path("new.py").exists()


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_result(alea, monkeypatch):
    write = Target.write
    monkeypatch.setattr(Target, "write", lambda *given: (Path("new.py").write_text("mine"), write(*given)))
    status, output, errors = alea("wary.py", "--games", 100, "--out", "new.py", *QUICKLY)
    assert (status, Path("new.py").read_text()) == (2, "mine")
    assert "greedy" in output
    assert "was not written" in errors


@pytest.mark.parametrize("out", ["tuned", "tuned.zip"])
def test_a_folder_is_written_whole_with_its_set_values_as_defaults(alea, out):
    Path("own").mkdir()
    for name, text in {"bot.py": WARY, "notes.txt": "mine", "alea-parameters.json": '{"spare": 3}'}.items():
        Path("own", name).write_text(text)
    planned = plan("own", out=out)
    planned.target.write(planned.all_values({"greedy": False}))
    assert sorted(read_bundle(out).files) == ["bot.py", "notes.txt"]
    assert defaults_of(out) == {"greedy": False, "spare": 3}
    with pytest.raises(sim.InvalidOptionError, match="several files"):
        plan("own", out="tuned.py")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("planner", 'as in @bot("chip-trick", tune={"fear": (0, 10)})'),
        ("wary.py --games 99", "--games 99 is too few"),
        ("wary.py --out wary.py", "wary.py exists"),
        ("wary.py --out nowhere/new.py", "no folder nowhere"),
        ("wary.py --out new.txt", "End the name in .py"),
        ("patched.py --out new.py", "Cannot set the default of greedy"),
    ],
)
def test_bad_input_is_refused_before_any_game(alea, monkeypatch, words, message):
    Path("patched.py").write_text(
        WARY.replace("@bot(", "tuned = bot(") + "wary.__defaults__ = True, 1\nwary = tuned(wary)"
    )
    monkeypatch.setattr("sim.studies.bot_tuning.playing.open_trials", None)
    status, output, errors = alea(*words.split())
    assert (status, output) == (2, "")
    assert message in errors
    assert sorted(path.name for path in Path().iterdir()) == ["patched.py", "wary.py"]
