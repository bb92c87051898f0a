"""The Python calls give what their commands give."""

import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from tests.release.command_line import commands_of
from tests.support.bot_files import write_bot

CHIPS = "chip-trick"
MARKUP = "<img src=x onerror=alert(1)> $x$"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    return sim.run(
        CHIPS, "random,lowest,careful", 3000, seed=1, name="spring", workers=0, results=store
    ), store


def command(words, *more):
    result = CliRunner().invoke(app, [*words.split(), *map(str, more)])
    assert result.exit_code == 0, result.exception
    return result.stdout


def picking(place):
    @sim.bot(CHIPS)
    def pick(view, rng):
        return view.legal[place]

    return pick


@pytest.mark.parametrize("call", ["run", "duel", "sweep", "check", "tune_bot"])
def test_every_flag_of_a_command_is_a_keyword_of_its_call(call):
    prefix = f"alea {call.replace('_', '-')} --"
    flags = {name.removeprefix(prefix) for name in commands_of() if name.startswith(prefix)} - {"json"}
    keywords = {{"rule": "rules"}.get(flag, flag).replace("-", "_") for flag in flags}
    assert "move_time" in keywords
    assert keywords <= inspect.signature(getattr(sim, call)).parameters.keys()


def test_a_duel_reports_what_its_command_prints():
    duel = sim.duel(CHIPS, "careful", "random", seed=1, precision=40, rules={"limit": 19})
    words = f"duel {CHIPS} careful random --seed 1 --precision 40 --rule limit=19"
    assert duel.report() == json.loads(command(words, "--json"))
    assert f"{duel}\n" == command(words)
    assert (duel.verdict, 0 < duel.elo_low < duel.elo < duel.elo_high) == ("better", True)


def test_a_sweep_reports_what_its_command_prints_and_gives_its_runs():
    sweep = sim.sweep(CHIPS, {"limit": [21, 19]}, ["careful"], 300, seed=1, name="limits", workers=0)
    assert sweep.report() == json.loads(command("report limits --json"))
    assert {label: run.name for label, run in sweep.runs().items()} == {
        "limit=21": "limits.0",
        "limit=19": "limits.1",
    }


def test_a_duel_plays_closures_as_they_are_in_memory(tmp_path):
    options = {"seed": 1, "games": 300, "players": 2}
    in_memory = sim.duel(CHIPS, picking(0), picking(-1), **options)
    files = [write_bot(tmp_path, name, f"return view.legal[{at}]") for name, at in (("a", 0), ("b", -1))]
    assert in_memory.elo == sim.duel(CHIPS, *files, **options).elo != 0
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("call", [sim.run, lambda game, bots: sim.sweep(game, {"limit": [21, 19]}, bots)])
def test_what_is_stored_refuses_a_closure(call, tmp_path):
    with pytest.raises(sim.BotLoadError, match=r"sim\.duel"):
        call(CHIPS, [picking(0)])
    assert list(tmp_path.iterdir()) == []


def test_a_check_shows_a_bots_text_as_text():
    @sim.bot(CHIPS)
    def shouting(view, rng):
        raise ValueError(MARKUP)

    checked = sim.check(shouting)
    assert (checked.passed, checked.report()["passed"], MARKUP in str(checked)) == (False, False, True)
    assert ("<img" in checked._repr_html_(), "&lt;img" in checked._repr_html_()) == (False, True)


@pytest.mark.parametrize("chart", ["ranking", "settling", "thinking-time", "head-to-head", "scores"])
def test_a_chart_shows_the_bots_that_are_asked_for(run, chart):
    whole, some = (run[0].plot(chart, bots).to_json() for bots in (None, ["careful", "random"]))
    assert ("lowest" in whole, "lowest" in some, "careful" in some) == (True, False, True)


def test_the_chart_of_seats_has_each_seat(run):
    assert all(f"seat {seat}" in run[0].plot("seats").to_json().lower() for seat in range(3))


def test_a_replay_reports_what_its_command_prints(run):
    replay, words = run[0].replay(7, seat=1), ("replay spring 7 --seat 1 --results", run[1])
    assert replay.report() == json.loads(command(*words, "--json"))
    assert f"{replay}\n" == command(*words)
    assert run[0].replay(7, seat=1, move=2).report()["steps"][0] == replay.report()["steps"][0]
    assert len(run[0].replay(7, move=2).report()["steps"]) == 2


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (sim.UnknownNameError, lambda run, _: sim.duel("chess", "a", "b")),
        (sim.UnknownNameError, lambda run, _: sim.duel(CHIPS, "carefull", "random")),
        (sim.UnknownNameError, lambda run, store: sim.open_run("autumn", store)),
        (sim.UnknownNameError, lambda run, _: run.plot("pie")),
        (sim.UnknownNameError, lambda run, _: run.plot(bots=["nobody"])),
        (sim.NameTakenError, lambda run, store: sim.run(CHIPS, name="spring", results=store)),
        (sim.InvalidOptionError, lambda run, _: sim.sweep(CHIPS, {"limit": [21]})),
        (sim.InvalidOptionError, lambda run, _: sim.sweep(CHIPS, {"limit": {21, 19}})),
        (sim.InvalidOptionError, lambda run, _: sim.run(CHIPS, players=9)),
        (sim.InvalidOptionError, lambda run, _: sim.run(CHIPS, rules={"limit": "many"})),
        (sim.InvalidOptionError, lambda run, _: run.replay(3000)),
        (sim.InvalidOptionError, lambda run, _: run.replay("first")),
        (sim.InvalidOptionError, lambda run, _: run.replay(0, move="last")),
        (sim.BotLoadError, lambda run, store: sim.check(write_bot(store, "broken", top="import nowhere"))),
        (sim.BadFileError, lambda run, store: sim.run("216", rules={"deck": write_bot(store, "no_deck")})),
    ],
)
def test_each_kind_of_bad_input_has_its_error(run, kind, call):
    with pytest.raises(kind):
        call(*run)


def test_an_error_names_an_option_as_its_caller_spells_it():
    with pytest.raises(sim.InvalidOptionError, match="`move_time` cannot be 0") as raised:
        sim.duel(CHIPS, "careful", "random", move_time=0)
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.field, error.args) == ("move_time", (str(raised.value),))
    with pytest.raises(sim.InvalidOptionError, match=r"Remove `players`\."):
        sim.run(CHIPS, "careful,random", fixed_seats=True, players=3)


def test_the_help_of_a_call_explains_its_options():
    assert "precision: The widest ± that may end the duel." in sim.duel.__doc__


def test_a_files_name_without_its_ending_gets_a_hint(tmp_path):
    write_bot(tmp_path, "wary")
    with pytest.raises(sim.UnknownNameError, match=r"write wary\.py"):
        sim.duel(CHIPS, "wary", "random")


def test_duels_in_two_threads_give_what_they_give_alone(tmp_path):
    def duel(seed):
        return sim.duel(CHIPS, file, "random", seed=seed, games=600).report()

    file = write_bot(tmp_path, "mine")
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(duel, (1, 2))) == [duel(1), duel(2)]
