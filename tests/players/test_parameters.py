"""Parameters: how a bot declares them, how a user sets them, and that every form of bot plays by them."""

import functools
import io
import json
import runpy
import zipfile

import numpy as np
import pytest

import sim
from sim.cli.remote import Server
from sim.declare import parameters_of
from sim.parameters import Parameter
from sim.players.hosts import blobs
from sim.players.loaded import labels_of
from sim.players.naming import resolve, resolve_one
from sim.store import Store
from sim.store.registry import Registry
from tests.players.table import GAME, RULES, ask, rows

CHIPS = "chip-trick"
HEAD = "import numpy as np\nfrom sim import bot\n"
PICK = "view.legal[-1] if high and fear > 1.5 else view.legal[min(place, len(view.legal) - 1)]"
ARGUMENTS = "place=0, fear=1.0, *, high=False, note='text'"
FORMS = {
    "plain": f"@bot('chip-trick')\ndef wary(view, rng, {ARGUMENTS}):\n    return {PICK}",
    "compiled": f"@bot('chip-trick', compiled=True)\ndef wary(view, rng, place=0, fear=1.0, high=False):\n"
    f"    return {PICK}",
    "translated": f"@bot('chip-trick', compiled=True)\ndef wary(view, rng, {ARGUMENTS}):\n"
    f"    return max(chip for chip in view.legal if chip == ({PICK}))",
    "batch": f"@bot('chip-trick', batch=True)\ndef wary(views, rng, {ARGUMENTS}):\n"
    "    ranks = views['legal'].cumsum(axis=1)\n"
    "    wanted = np.minimum(99 if high and fear > 1.5 else place + 1, ranks[:, -1:])\n"
    "    return (ranks == wanted).argmax(axis=1)",
    "class": f"@bot('chip-trick')\nclass wary:\n    def __init__(self, {ARGUMENTS}):\n"
    "        self.values = place, fear, high\n    def __call__(self, view, rng):\n"
    f"        place, fear, high = self.values\n        return {PICK}",
}


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wary.py").write_text(HEAD + FORMS["plain"])
    return Store(tmp_path / "results")


def test_further_arguments_with_numbers_as_defaults_are_parameters():
    @sim.bot(CHIPS, tune={"fear": (0, 10), "top": (4, 12), "share": (0.0, 1.0), "bold": (False, True)})
    def wary(view, rng=None, fear=4.0, top=np.int64(9), share=1, name="x", *, bold=False, idle=2): ...  # noqa: B008

    assert parameters_of(wary) == {
        "fear": (4.0, 0.0, 10.0),
        "top": (9, 4, 12),
        "share": (1.0, 0.0, 1.0),
        "bold": (False, False, True),
        "idle": Parameter(2),
    }
    assert [type(each.default) for each in parameters_of(wary).values()] == [float, int, float, bool, int]


@pytest.mark.parametrize(
    ("tune", "message"),
    [
        ({"feer": (0, 1)}, "no such parameter"),
        ({"fear": (3, 1)}, "lowest and highest"),
        ({"fear": (0, float("inf"))}, "lowest and highest"),
        ({"fear": 5}, "lowest and highest"),
        ({"bold": (0, 5)}, r"\(False, True\)"),
        (["fear"], "a range for each name"),
    ],
)
def test_a_bad_range_is_refused_where_it_is_written(tune, message):
    with pytest.raises(sim.InvalidOptionError, match=message):
        sim.bot(CHIPS, tune=tune)(lambda view, rng, fear=1.0, bold=False: 0)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_plays_by_its_values_and_is_compiled_once(table, store, tmp_path, monkeypatch, form):
    monkeypatch.setattr(blobs, "_folder", lambda: tmp_path / "code")
    (tmp_path / "wary.py").write_text(HEAD + FORMS[form])
    legal = [view.legal for view in GAME.views(rows()[:40], RULES)]
    for typed, place in (("", 0), ("+place=1", 1), ("+high=true", 0), ("+fear=2+high=True", -1)):
        host = table.host(resolve_one(f"wary.py{typed}", CHIPS, store).bundle)
        assert ask(host) == ([moves[place] for moves in legal], {})
    assert len(list(tmp_path.glob("code/*"))) == (form in ("compiled", "translated"))


def test_a_bot_that_compiles_only_with_constants_still_plays(table, store, tmp_path):
    body = "def wary(view, rng, which=1):\n    return view.legal[('text', 0)[which]]"
    (tmp_path / "wary.py").write_text(f"{HEAD}@bot('chip-trick', compiled=True)\n{body}")
    assert not ask(table.host(resolve_one("wary.py", CHIPS, store).bundle))[1]
    with pytest.raises(sim.AleaError, match="no parameters"):
        resolve_one("wary.py+which=0", CHIPS, store)


def test_only_values_that_differ_join_the_version_and_the_label(store):
    names = [
        "wary.py",
        "wary.py+fear=1+place=0",
        "wary.py:wary+fear=1e+3+place=2",
        "wary.py+place=2.0+fear=1000",
    ]
    bots = [each.bot for each in resolve(names, CHIPS, store)]
    assert (bots[0], bots[2]) == (bots[1], bots[3])
    assert bots[0].version != bots[2].version
    assert labels_of(bots[1:3]) == ["wary", "wary+place=2+fear=1000"]


def test_a_path_that_exists_wins(store, tmp_path):
    (tmp_path / "a+fear=3").mkdir()
    (tmp_path / "a+fear=3" / "bot.py").write_text(HEAD + FORMS["plain"])
    assert resolve_one("a+fear=3", CHIPS, store).bot.params == {}
    assert resolve_one("a+fear=3+fear=2", CHIPS, store).bot.params == {"fear": 2.0}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("wary.py+feer=3", "Unknown parameter of wary 'feer'. Did you mean 'fear'"),
        ("wary.py+note=3", "Unknown parameter"),
        ("wary.py+fear=much", "fear cannot be 'much'. Give a number"),
        ("wary.py+fear=nan", "fear cannot be 'nan'"),
        ("wary.py+fear=", "fear cannot be ''"),
        ("wary.py+fear", r"Write it as wary.py\+fear=VALUE"),
        ("wary.py+place=1.5", "Give a whole number, or write its default as 0.0"),
        ("wary.py+high=2", "Give true or false"),
        ("wary.py+fear=1+fear=2", "sets fear twice"),
        ("planner+fear=1", "planner has no parameters"),
    ],
)
def test_a_bad_value_names_its_cause(store, name, message):
    with pytest.raises(sim.AleaError, match=message):
        resolve_one(name, CHIPS, store)


def test_a_registered_version_keeps_its_values_and_takes_others(store):
    first = resolve_one("wary.py+fear=2+high=true", CHIPS, store)
    Registry(store).add(first.bot.model_copy(update={"author": "ann"}), first.bundle.files)
    assert resolve_one("wary", CHIPS, store).bundle.values == {"fear": 2.0, "high": True}
    changed = resolve_one("ann/wary+fear=1", CHIPS, store).bot
    assert (changed.author, changed.version) == (
        "ann",
        resolve_one("wary.py+high=1", CHIPS, store).bot.version,
    )


def test_values_go_to_a_service_as_the_same_version(store, tmp_path, monkeypatch):
    monkeypatch.setattr(Server, "_receipt", lambda self, path, content: content)
    content = Server("http://127.0.0.1:1", None).submit("wary.py+fear=2", {})
    assert json.loads(zipfile.ZipFile(io.BytesIO(content)).read("alea-parameters.json")) == {"fear": 2}
    (tmp_path / "sent.zip").write_bytes(content)
    sent, local = (resolve_one(name, CHIPS, store).bot for name in ("sent.zip", "wary.py+fear=2"))
    assert (sent.version, sent.params) == (local.version, {"fear": 2.0})


def test_a_partial_is_stored_and_replayed_with_its_values(tmp_path):
    bold = functools.partial(runpy.run_path(str(tmp_path / "wary.py"))["wary"], fear=2, high=True)
    run, same = (
        sim.run(CHIPS, [bot, "random"], 30, fixed_seats=True, seed=1, workers=0) for bot in (bold, "highest")
    )
    assert run.report()["digest"] == same.report()["digest"]
    told = run.replay(7).report()
    assert (told["seats"][0], told["repeats"]) == ("wary+fear=2+high=true", True)


def test_a_sweep_varies_a_parameter_beside_a_rule():
    vary = {"wary.high": ["false", "true"], "tiles_to_win": [1]}
    sweep = sim.sweep(CHIPS, vary, "wary.py+fear=2,careful", 300, fixed_seats=True, seed=1, workers=0)
    digests = [
        sim.run(
            CHIPS, [bot, "careful"], 300, fixed_seats=True, seed=1, workers=0, rules={"tiles_to_win": 1}
        ).report()["digest"]
        for bot in ("lowest", "highest")
    ]
    assert {label: run.report()["digest"] for label, run in sweep.runs().items()} == {
        "wary.high=False, tiles_to_win=1": digests[0],
        "wary.high=True, tiles_to_win=1": digests[1],
    }
    assert "the bot wary wins" in sweep.report()["verdict"]


@pytest.mark.parametrize(
    ("vary", "bots", "message"),
    [
        ({"feer": [1, 2]}, "wary.py", "Choose from: .* wary.fear"),
        ({"place": [1, 2.5]}, "wary.py", "whole number"),
        ({"fear": [1, 2]}, "wary.py,wary.py+place=1", "fits several bots"),
        ({"fear": [1, 2]}, "wary.py,wary.py+fear=2", "two of the bots the same"),
        ({"fear": [1, 2], "wary+fear": [3]}, "wary.py", "one parameter twice"),
    ],
)
def test_a_sweep_of_a_parameter_that_cannot_be_varied_says_why(vary, bots, message):
    with pytest.raises(sim.AleaError, match=message):
        sim.sweep(CHIPS, vary, bots, 30, workers=0)
