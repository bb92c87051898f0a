import json
import signal
import sys
import zipfile

import pytest

from sim.studies.check import checking
from tests.support.bot_files import CAREFUL, LOWEST, bot_source, write_bot
from tests.support.processes import ALEA, Command, run

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def one_table(monkeypatch):
    tables = checking._tables
    monkeypatch.setattr(checking, "_tables", lambda game: list(tables(game))[:1])


@pytest.fixture
def ask(command):
    def call(*words):
        status, out, errors = command(*words, "--json")
        assert status == 0, errors
        return json.loads(out)

    return call


def registered(ask, *flags):
    return [(bot["handle"], bot["state"]) for bot in ask("bots", *flags)["bots"] if not bot["builtin"]]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_versions_are_kept_duelled_and_retired(command, ask, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "ann")
    write_bot(tmp_path, "mine", "return max(view.legal)")
    first = ask("submit", "mine.py", "--description", "[bold]greedy")
    assert (first["outcome"], first["author"], first["store"]) == (
        "registered",
        "ann",
        str(tmp_path / "results"),
    )
    before, old = contents(tmp_path / "results"), f"mine@{first['version'][:8]}"
    status, out, _ = command("submit", "mine.py")
    assert (status, out) == (0, f"{old} by ann is already registered in {first['store']}. Nothing changed.\n")
    assert contents(tmp_path / "results") == before
    assert "[bold]greedy" in command("bots")[1]

    write_bot(tmp_path, "mine", CAREFUL)
    quick = (
        "--players",
        "2",
        "--rule",
        "tiles_to_win=1",
        "--seed",
        "1",
        "--precision",
        "80",
        "--games",
        "1000",
    )
    by_file = ask("duel", "chip-trick", "mine.py", "mine", *quick)
    assert by_file["verdict"] == "better"
    assert by_file["sentence"].startswith("mine is ")
    assert f" Elo better than {old} (" in by_file["sentence"]
    assert ask("submit", "mine.py")["version"] == by_file["a"]["version"]
    assert ask("duel", "chip-trick", "mine", old, *quick)["elo"] == by_file["elo"]
    assert registered(ask, "--versions") == [("mine", "current"), (old, "earlier")]

    assert [ask("retire", "mine")["outcome"] for _ in range(2)] == ["retired", "unchanged"]
    assert registered(ask) == []
    assert ask("submit", old)["outcome"] == "restored"
    assert [state for _, state in registered(ask, "--versions")] == ["current", "retired"]
    assert not (tmp_path / "results/runs").exists()


def test_a_bot_named_like_a_built_in_is_told_apart(command, ask, tmp_path):
    write_bot(tmp_path, "careful", LOWEST)
    status, out, _ = command("submit", "careful.py", "--author", "ann")
    assert (status, out.splitlines()[-1]) == (
        0,
        "Another bot is called careful too, so name this one ann/careful.",
    )
    duel = ask("duel", "chip-trick", "careful", "ann/careful", "--players", "2", "--games", "2")
    assert duel["a"]["version"] != duel["b"]["version"]
    assert all(duel[side]["name"] == f"careful@{duel[side]['version'][:8]}" for side in "ab")
    assert ask("retire", "careful")["author"] == "ann"


def test_a_refusal_leaves_the_registry_unchanged(command, ask, tmp_path):
    ask("submit", write_bot(tmp_path, "mine"))
    before = contents(tmp_path / "results")
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "empty.py").write_text("x = 1")
    write_bot(tmp_path, "dicey", game="216")
    write_bot(tmp_path, "wrong", "return None")
    for name, member, content in (("big", "data", bytes(51 * 2**20)), ("slip", "../out.py", b"")):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("bot.py", bot_source(name))
            archive.writestr(member, content)
    refusals = {
        "submit notes.txt": "not Python",
        "submit empty.py": "no bot in it",
        "submit dicey.py --game chip-trick": "plays 216, not chip-trick",
        "submit big.zip": "over 50 MB",
        "submit slip.zip": "leaves the zip's folder",
        "submit careful": "built in",
        "submit mine.py --author a/b": "--author cannot be",
        "submit mine.py --move-time 0": "It must be greater than 0",
        "retire careful": "built in",
        "retire mien": "Did you mean 'mine'",
        "retire mine@12": "all of its versions",
        "bots --game chess": "Unknown game",
        "duel chip-trick careful random --precision 0": "--precision cannot be 0.0. It must be greater "
        "than 0",
        "duel chip-trick careful random --players 5": "2 to 4 players",
        "duel chip-trick careful .": "cannot play",
    }
    for words, cause in refusals.items():
        status, out, errors = command(*words.split())
        assert (status, out, cause in errors) == (2, "", True), (words, errors)
    status, out, _ = command("submit", "wrong.py")
    assert (status, "returned None" in out, "was not registered" in out) == (1, True, True)
    assert contents(tmp_path / "results") == before


def test_check_lists_every_bot_even_when_one_does_not_load(command, tmp_path):
    write_bot(tmp_path / "entries", "good")
    write_bot(tmp_path / "entries", "raising", "return view.hands")
    write_bot(tmp_path / "entries", "broken", top="import no_such_module")
    status, out, errors = command("check", "entries")
    assert status == 2
    assert "broken.py:2 ModuleNotFoundError" in errors
    for expected in (
        "good passed",
        "return view.hands",
        "Position: View(",
        "Legal moves:",
        "1 of 3 bots passed",
    ):
        assert expected in out


def test_check_and_duel_never_import_ray(tmp_path):
    script = """import sys
from sim.cli.app import dispatch
assert dispatch(["check", "mine.py"]) == 0
assert dispatch(["duel", "chip-trick", "mine.py", "random", "--games", "2", "--players", "2"]) == 0
assert "ray" not in sys.modules"""
    write_bot(tmp_path, "mine")
    result = run([sys.executable, "-c", script], cwd=tmp_path)
    assert result.returncode == 0, result.stderr


def test_ctrl_c_ends_a_duel_with_its_estimate_and_leaves_no_process(tmp_path):
    write_bot(tmp_path, "mine", f"time.sleep(0.002)\n{CAREFUL}", "import time")
    words = [ALEA, "duel", "chip-trick", "mine.py", "random", "--players", "2", "--precision", "1"]
    with Command(words, cwd=tmp_path) as duel:
        duel.wait_for("mine against random")
        duel.send(signal.SIGINT, whole_group=True)
        assert duel.wait().returncode == 130
        assert duel.stderr.splitlines()[-1].startswith("alea: Stopped. mine against random: ")
        assert not duel.survivors()
