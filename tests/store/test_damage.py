"""What commands do with stray, changed and missing files."""

import json
import os

import pytest

import sim
from sim.players.bundle import Bundle
from sim.store import Store, bot_files
from sim.store.manifest import BotVersion
from sim.store.registry import Registration, Registry
from sim.studies.check.registering import list_bots
from tests.cli.conftest import command  # noqa: F401
from tests.support.bot_files import CAREFUL, write_bot
from tests.support.browser import free_port
from tests.support.registering import register_unchecked

# ruff: noqa: F811  (the fixture `command`)
RUN = "run", "chip-trick", "--games", 6, "--workers", 0, "--json"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "results")


def registered(store, files):
    bundle = Bundle(files, next(iter(files)))
    bot = BotVersion(game="216", name="mine", version=bundle.content_hash, form="plain", entry=bundle.entry)
    Registry(store).add(bot, files)
    return bot, store.bots / bot.version


@pytest.mark.parametrize(
    "files",
    [{"mine.py": b"1"}, {"bot.py": b"1", "data/weights": b"2"}, {"best.py": b"1", "best.npz": b"2"}],
    ids=["file", "folder", "as a built-in with data"],
)
def test_stray_files_are_ignored_and_a_change_is_noticed(store, files):
    bot, folder = registered(store, files)
    for age, name in enumerate(files):
        os.utime(folder / name, (9 - age, 9 - age))
    for name in ("Thumbs.db", "desktop.ini", ".DS_Store", "__pycache__/a.pyc", "bot.py~", "Copy of mine.py"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("stray")
    registry = Registry(store)
    assert (registry.is_intact(bot), registry.files(bot)) == (True, files)
    (folder / list(files)[-1]).write_text("3")
    assert (registry.is_intact(bot), registry.files(bot), registry.damaged()) == (False, {}, [bot])
    registry.add(bot, files)
    assert (registry.is_intact(bot), registry.files(bot), len(registry.versions())) == (True, files, 1)
    assert (next(store.bots.glob(".damaged-*")) / list(files)[-1]).read_text() == "3"


def test_an_unchanged_bot_is_not_read_again(store, monkeypatch):
    bot, _ = registered(store, {"mine.py": b"1"})
    assert Registry(store).is_intact(bot)
    monkeypatch.delattr(bot_files, "read_version")
    assert Registry(store).is_intact(bot)


@pytest.mark.slow
def test_a_damaged_bot_is_named_and_left_out_until_it_is_submitted_again(command, store, tmp_path):
    register_unchecked(store.root, "ann", "sound")
    register_unchecked(store.root, "bob", "hurt", CAREFUL)
    next(store.bots.glob("*/hurt.py")).write_text("changed")
    assert "bob/hurt@" in command("bots")[2]
    status, _, errors = command(*RUN, "--bots", "hurt,random")
    assert (status, "was changed or deleted" in errors) == (2, True)
    report = json.loads(command(*RUN, "--bots", "all,random")[1])
    assert {bot["name"] for bot in report["bots"]} == {"sound", "random"}
    assert [note for note in report["notes"] if "bob/hurt@" in note and "is left out" in note]
    assert command("submit", write_bot(tmp_path, "hurt", CAREFUL), "--author", "bob")[0] == 0
    assert (Registry(store).damaged(), command("bots")[2]) == ([], "")


def test_a_missing_list_of_bots_is_named_and_not_begun_anew(command, store, tmp_path):
    register_unchecked(store.root, "ann", "mine")
    for index in (store.bot_index, store.spare_bot_index):
        index.unlink()
        for words in (["bots"], ["submit", write_bot(tmp_path, "new")], ["serve", "--port", free_port()]):
            status, _, errors = command(*words)
            assert (status, "index.json is missing. Run `alea doctor`" in errors) == (2, True)
    assert not store.bot_index.exists()


def test_a_run_without_its_manifest_is_named(command, store):
    sim.run("chip-trick", ["random", "ducker"], 12, name="spring", workers=0, results=store.root)
    (store.run_path("spring") / "manifest.json").unlink()
    (store.runs / "my notes").mkdir()
    (listed,) = json.loads(command("runs", "--json")[1])["runs"]
    assert (listed["run"], "manifest.json is missing" in listed["state"]) == ("spring", True)
    status, _, errors = command("report", "spring")
    assert (status, "manifest.json is missing" in errors) == (2, True)


def test_listing_bots_compares_each_version_only_a_few_times(store, monkeypatch):
    facts = {"game": "216", "form": "plain", "entry": "bot.py", "author": "ann"}
    bots = [BotVersion(**facts, name=f"bot{number // 2}", version=f"{number:064}") for number in range(400)]
    Registry(store).recall(Registration(bot=bot) for bot in bots)
    compared, equals = [], BotVersion.__eq__
    monkeypatch.setattr(BotVersion, "__eq__", lambda *pair: compared.append(1) or equals(*pair))
    states = [each.state for each in list_bots(store, "216", every_version=True)]
    assert (states.count("current"), states.count("earlier")) == (200, 200)
    assert len(compared) <= 2 * len(bots)
