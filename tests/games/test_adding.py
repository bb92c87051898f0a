"""docs/adding-a-game.md, followed: a game in a folder of its own works in every command."""

import html
import json
import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from dashboard import boards
from dashboard.page import RunPage, all_pages
from dashboard.play.panel import Panel
from sim import AleaError, Rng, bundled, game_folders, pettingzoo
from sim.engine.jit import code_cache
from sim.engine.model import sample_state
from sim.games import game_names, get_game
from sim.players.builtin import builtins
from sim.players.bundle import Bundle
from sim.players.discovery import discover
from sim.players.hosts.forked import close_zygotes
from sim.players.limits import Limits
from sim.reports import balance
from sim.service.play.open_games import OpenGames
from sim.store import Store
from sim.store.runs import RunFolder
from sim.studies.balance.analysis import Balance
from sim.tournament.results import Results
from tests.cli.conftest import command  # noqa: F401
from tests.docs.blocks import page
from tests.docs.following import commands_in
from tests.games.tables import dealt, play
from tests.players.table import needs_confinement
from tests.support.processes import alea, run

pytestmark = pytest.mark.ray

CHECKOUT = Path(__file__).resolve().parents[2]
FOLDER = CHECKOUT / "tests/games/close_call"
STEPS = {words[1]: words[1:] for words in commands_in(page("adding-a-game.md").blocks[0])}


def copy_of_game(where):
    return shutil.copytree(FOLDER, where, ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """The guide's run, played on Ray from a copy of the game that is named by a relative path."""
    folder = tmp_path_factory.mktemp("designer")
    copy_of_game(folder / "my games/close_call")
    for words in (STEPS["new"], [*STEPS["run"], "--seed", 1, "--workers", 1]):
        done = alea(*words, cwd=folder, env={"ALEA_GAMES": "my games/close_call"})
        assert done.returncode == 0, done.stderr
    yield folder
    close_zygotes()


@pytest.fixture(autouse=True)
def _named(monkeypatch):
    monkeypatch.setenv("ALEA_GAMES", str(FOLDER))


@pytest.fixture
def succeeds(work, command, monkeypatch):  # noqa: F811
    monkeypatch.chdir(work)

    def call(*words):
        status, text, errors = command(*words)
        assert status == 0, text + errors
        return text

    return call


@pytest.fixture
def refused(command):  # noqa: F811
    def call(*words):
        status, _, errors = command(*words)
        assert status == 2
        return errors

    return call


def balance_of(work, name):
    return Balance(Results(RunFolder.open(Store(work / "results"), name)))


def test_a_built_in_beats_a_confined_bot_which_passes_the_check(succeeds):
    report = json.loads(succeeds("report", "planted", "--json"))
    found = [(bot["name"], bot["rank_high"], bot["faults"]) for bot in report["bots"]]
    assert (found, report["games"]) == ([("steady", 1, 0), ("mine", 2, 0)], 6000)
    succeeds(*STEPS["check"])


def test_a_replay_and_its_board_tell_a_seat_only_its_own_die(succeeds):
    whole, seen = (
        json.loads(succeeds(*words, "--json")) for words in (STEPS["replay"][:-2], STEPS["replay"])
    )
    for replay, seats in ((whole, [0, 1, 2]), (seen, [1])):
        lines = replay["opening"] + [line for step in replay["steps"] for line in step["sequel"]]
        told = [line.partition("'s die: ")[0] for line in lines if "die" in line]
        assert told == [replay["seats"][seat] for seat in seats] * 5
        assert all(step["words"].endswith(f"calls {step['move']}.") for step in replay["steps"])
    position = dealt(get_game("close-call"), 3)
    shown = [f"die {position['die']}" in boards.draw(position, "abc", seat) for seat in range(3)]
    assert shown == [seat == position["seat"] for seat in range(3)]


def test_every_page_draws_and_the_planted_seat_heads_the_findings(succeeds, work):
    first = balance.verdict(balance_of(work, "planted"))
    assert first.headline.startswith("Seat 2 wins")
    succeeds(*STEPS["report"])
    sections = dict(
        re.findall(r'<section id="(.*?)">(.*?)</section>', (work / "planted.html").read_text(), re.S)
    )
    assert set(sections) == {each.path for each in all_pages() if isinstance(each, RunPage)} - {"replay"}
    text = html.unescape(re.sub("<label>.*?</label>|<.*?>", "", sections["balance"])).replace("\xa0", " ")
    weak = "Close Call has no strong bot. What these games show may not hold for good players."
    assert text.startswith("Balance" + weak + first.headline)


def test_a_sweep_finds_the_seat_only_where_it_is_planted(succeeds, work):
    sweep = json.loads(succeeds(*STEPS["sweep"], "--seed", 1, "--workers", 0, "--json"))
    found = [
        [finding.headline[:11] for finding in balance.findings(balance_of(work, variant["run"]))]
        for variant in sweep["variants"]
    ]
    assert found == [[], ["Seat 2 wins"]]


def test_a_run_whose_game_is_missing_says_so_and_hides_no_other(succeeds, refused, monkeypatch):
    succeeds("run", "chip-trick", "--bots", "random", "--games", 3, "--workers", 0, "--name", "other")
    monkeypatch.delenv("ALEA_GAMES")
    missing = "'close-call', which is missing. Name its folder in ALEA_GAMES."
    states = {each["run"]: each["state"] for each in json.loads(succeeds("runs", "--json"))["runs"]}
    assert (states["other"], states["planted"].endswith(missing)) == ("complete", True)
    for words in (["report"], ["resume"], ["replay", 0], ["export", "games.csv"]):
        assert missing in refused(words[0], "planted", *words[1:])


def test_what_the_game_leaves_out_is_refused_by_name(succeeds, refused, work):
    assert "no coach" in refused("replay", "planted", 0, "--coach")
    assert "no batch views" in refused("new", "close-call", "net.py", "--batch")
    (work / "net.py").write_text((work / "mine.py").read_text().replace('call")', 'call", batch=True)'))
    assert "net.py:6 close-call has no batch views" in refused("duel", "close-call", "net.py", "random")
    with pytest.raises(AleaError, match=r"features\.py"):
        pettingzoo.env("close-call")
    with pytest.raises(AleaError, match="no `imagine`"):
        sample_state(dealt(get_game("close-call"), 2).view(), Rng(0))


def test_words_that_know_only_the_third_person_speak_of_the_persons_seat(tmp_path):
    open_games, game = OpenGames(Store(tmp_path)), get_game("close-call")
    table = open_games.start(game.name, ["random"], {}, lambda: None, seat=0)
    scene = open_games.scene(table, lambda: None)
    label, move, _ = Panel(game).choices(scene.position.view(), frozenset())[0]
    open_games.play(table, scene.number, move)
    told = open_games.scene(table, lambda: None).story[scene.number]
    assert (label, told.words) == (f"Calls {move}", f"Your seat calls {move}.")
    assert scene.opening[1] == f"Your seat's die: {scene.position['die']}."


def test_a_waiting_seat_is_shown_its_own_die():
    position = play(dealt(get_game("close-call"), 3), 10)
    assert len(set(position["dice"])) > 1
    assert [position.row_of(seat)["die"][0] for seat in range(3)] == position["dice"]


@needs_confinement
def test_a_bot_may_import_the_game_but_not_read_the_folder_around_it(work):
    text = "from sim.games.close_call import words\nimport pathlib\n"
    text += "open(pathlib.Path(words.__file__).parents[1] / 'contract.py')"
    (failure,) = discover([Bundle({"nosy.py": text.encode()}, "nosy.py")], Limits())
    assert failure.message.startswith("nosy.py:3 PermissionError")


def test_a_store_that_bots_could_read_is_refused(refused, tmp_path, monkeypatch):
    folder = copy_of_game(tmp_path / "close_call")
    monkeypatch.setenv("ALEA_GAMES", str(folder))
    assert "any bot could read" in refused("run", "close-call", "--bots", "random", "--results", folder / "r")
    assert not (folder / "r").exists()


def test_an_edit_changes_the_games_kept_code_and_fingerprint_and_no_other_games(tmp_path, monkeypatch):
    def marks(place, file="notes.txt"):
        folder = copy_of_game(tmp_path / place / "close_call")
        with (folder / file).open("a") as stream:
            stream.write("# edited\n")
        monkeypatch.setenv("ALEA_GAMES", str(folder))
        game = replace(get_game("close-call"))
        vars(game)["folder"] = folder  # this process has imported the original
        others = code_cache.cache_folder.__wrapped__(), replace(get_game("216")).stamp
        return game.stamp, bundled.fingerprint(), others

    first, moved = marks("a"), marks("b", "test_contract.py")
    rules, bots = marks("c", "rules.py"), marks("d", "bots/reference.py")
    assert moved == first
    assert [new == old for new, old in zip(rules, first, strict=True)] == [False, False, True]
    assert [new == old for new, old in zip(bots, first, strict=True)] == [True, False, True]
    monkeypatch.delenv("ALEA_GAMES")
    assert code_cache.cache_folder.__wrapped__() == first[2][0]
    assert first[1].startswith(f"{bundled.fingerprint()} with close-call+")


def test_a_folder_in_sim_games_is_found_and_listing_imports_no_game(tmp_path):
    shutil.copytree(CHECKOUT / "sim", tmp_path / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    copy_of_game(tmp_path / "sim/games/close_call")
    script = "import sys, sim.games as g; print(*g.game_names(), 'numpy' in sys.modules)"
    done = run([sys.executable, "-c", script], cwd=tmp_path, env={"ALEA_GAMES": None})
    assert done.stdout.split() == ["chip-trick", "close-call", "216", "False"]


def test_folders_are_listed_as_in_path(tmp_path, monkeypatch):
    other = copy_of_game(tmp_path / "long-shot")
    monkeypatch.setenv("ALEA_GAMES", os.pathsep.join(["", f"{FOLDER}/", str(other), str(FOLDER), ""]))
    assert game_names() == ["chip-trick", "216", "close-call", "long-shot"]
    with pytest.raises(AleaError, match=r"must set GAME = Game\(name='long-shot'"):
        get_game("long-shot")


@pytest.mark.parametrize(
    ("made", "named", "said"),
    [
        ("a/game", "b", "is not a folder"),
        ("a/game", "a", "has no __init__.py"),
        ("My Game", "My Game", "named after its folder"),
        ("chip_trick", "chip_trick", "chip-trick is already in"),
        ("dice216", "dice216", "216 is already in"),
    ],
)
def test_a_wrong_folder_is_named_with_its_cause(tmp_path, monkeypatch, made, named, said):
    copy_of_game(tmp_path / made)
    monkeypatch.setenv(game_folders.VARIABLE, str(tmp_path / named))
    with pytest.raises(AleaError, match=said):
        game_names()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"players": range(2, 8)}, "1 to 6 seats"),
        ({"default_players": 4}, "among players"),
        ({"secrets": {"die": "hands"}}, "secrets must pair"),
    ],
)
def test_a_game_that_the_engine_cannot_hold_is_refused(change, said):
    with pytest.raises(AleaError, match=said):
        replace(get_game("close-call"), **change)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def random", "def any_move", "needs a quick built-in bot `random`"),
        ("=True", "=False", "compiled=True"),
    ],
)
def test_built_in_bots_are_compiled_and_include_random(tmp_path, old, new, said):
    game = replace(get_game("close-call"))
    vars(game)["folder"] = copy_of_game(tmp_path / "close_call")
    file = game.folder / "bots/reference.py"
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(AleaError, match=said):
        builtins(game)
