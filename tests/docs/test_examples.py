"""Every example in the README and the manual runs as it is written, and does what its page says."""

import csv
import json
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from sim import Rng
from sim.games import chip_trick, dice216
from sim.studies.check.compiling import CompilingTrial
from tests.cli.conftest import command  # noqa: F401
from tests.docs.blocks import PAGES, Block, page
from tests.docs.following import Reader
from tests.players.table import needs_confinement

pytestmark = pytest.mark.slow
WITH_OWN_TEST = [
    page(f"{name}.md")
    for name in (
        "bots",
        "organising",
        "designing",
        "bot-reference",
        "python",
        "service",
        "c-bots",
        "learning",
    )
]


@pytest.fixture
def reader(command, monkeypatch):  # noqa: F811
    # `alea check` would go on to compile each plain bot, only to say what that gains.
    monkeypatch.setattr(CompilingTrial, "start", lambda *_: None)
    with ExitStack() as exits:
        yield Reader(command, monkeypatch, exits)


def printed_by(reader, *start):
    return [printed for words, printed in reader.transcript if tuple(words[: len(start)]) == start]


def rows_of(file):
    return list(csv.DictReader(Path(file).read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize(
    "shown", [each for each in PAGES if each.blocks and each not in WITH_OWN_TEST], ids=str
)
def test_a_page_can_be_followed(reader, shown):
    reader.follow(shown.blocks)


def test_in_the_authors_guide_each_new_bot_wins_its_duel_and_the_debugger_stops_in_one(reader):
    reader.follow(page("bots.md").blocks)
    duels = printed_by(reader, "alea", "duel")
    assert [" Elo better than " in printed for printed in duels] == [True] * 3
    (debugged,) = printed_by(reader, "alea", "replay", "trial", "0", "--debug")
    assert "ducking.py" in debugged
    assert "(Pdb) View(" in debugged


@needs_confinement
def test_the_organisers_guide_ends_with_a_sheet_of_the_whole_class(reader):
    reader.follow(page("organising.md").blocks)
    found = {row["author"]: (row["status"], row["bot"]) for row in rows_of("sheet.csv")}
    assert found == {
        "Ann Lee": ("ranked", "anns_bot"),
        "Ben Okoro": ("ranked", "bens_bot"),
        "Chloé Martin": ("nothing", ""),
        "Dev Rao": ("nothing", ""),
    }
    (ann,) = [row for row in rows_of("first.csv") if row["author"] == "Ann Lee"]
    assert ann["plays_like"].startswith("the plain template: same move in 100.0%")
    assert "bens_bot" in Path("spring.html").read_text("utf-8")


def test_the_designers_guide_tunes_within_the_range_and_keeps_the_locked_card(reader):
    reader.follow(page("designing.md").blocks)
    before, after = (
        {row["name"]: int(row["points"]) for row in rows_of(f"{deck}.csv")} for deck in ("mine", "tuned")
    )
    assert (list(after), after["Twins"]) == (list(before), before["Twins"])
    assert abs(after["High road"] - after["Low road"]) < before["High road"] - before["Low road"]
    assert set(after.values()) <= set(range(3, 21))


def test_the_bots_that_look_ahead_find_the_right_move(reader):
    reader.follow(page("bot-reference.md").blocks)
    last_take = chip_trick.make_view(hand=(), table=(12, 4, 9), taking=True, banked=[(1, 2, 10)])
    assert reader.names["sampler"](last_take, Rng(1)) == 4
    cards = [{"kind": "sum_at_least", "total": 3, "points": points} for points in (1, 30)]
    last_turn = dice216.make_view(dice=(1, 2, 4), display=cards, can_reroll=False, scores=(80, 99), seat=1)
    assert reader.names["racer"](last_turn, Rng(1)) == dice216.claim(last_turn.display[1])


@needs_confinement
def test_a_bot_in_c_plays_confined_from_its_folder_and_from_its_submitted_zip(reader):
    reader.follow(page("c-bots.md").blocks)
    from_folder, submitted = printed_by(reader, "alea", "duel")
    (in_cpp,) = printed_by(reader, "alea", "run")
    assert " Elo better than random" in from_folder
    assert " Elo better than random" in submitted
    assert "Warning" not in from_folder + submitted + in_cpp  # as a forfeit or a lack of confinement gives


def test_the_python_examples_play_their_games_to_the_end(reader):
    reader.follow(page("python.md").blocks)
    assert reader.names["duel"].verdict == "better"
    assert list(reader.names["sweep"].runs()) == ["target=100", "target=150"]


def test_the_learning_examples_play_their_games_to_the_end(reader):
    reader.follow(page("learning.md").blocks)
    assert 0 < reader.names["won"] < reader.names["ended"]
    assert reader.names["env"].agents == []
    assert not np.any(reader.names["seen"]["action_mask"])


@needs_confinement
def test_the_http_examples_get_a_receipt_and_a_ladder(reader):
    reader.follow(page("service.md").blocks)
    sent, asked, ladder = (json.JSONDecoder().raw_decode(text)[0] for text in printed_by(reader, "curl"))
    assert [(receipt["id"], receipt["file_name"]) for receipt in (sent, asked)] == [(1, "mine.py")] * 2
    assert {"rungs", "anchors", "arrivals"} <= set(ladder)


@pytest.mark.parametrize(
    "block",
    [
        Block("here", "text", "Nobody checks this."),
        Block("here", "sh", "alea runs", "not run"),
        Block("here", "sh", "alea runs", "skipped", "an unknown mark"),
        Block("here", "sh", "alea report missing"),
        Block("here", "text", "Never printed.", "output"),
        Block("here", "pycon", ">>> 1 + 1\n3\n"),
        Block("here", "python", "# test_forgotten.py\n"),
        Block("here", "python", "Never written.", "quoted from", "sim/__init__.py"),
    ],
)
def test_a_block_that_is_wrong_or_untested_fails(reader, block):
    with pytest.raises(AssertionError):
        reader.follow([block])
