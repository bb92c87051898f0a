"""What pages say, read from a sheet instead of a browser."""

import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from dashboard.examples import address_of_loss
from dashboard.pages import balance, bot, head_to_head, seats
from dashboard.sheet import Sheet, drawing_on
from sim.for_pages.common import Table
from sim.store import Store
from sim.store.runs import run_names
from sim.tournament.losses import worst_losses
from tests.dashboard.runs import results_of
from tests.stats.test_matchups import counts_of
from tests.studies.balance.test_balance import played
from tests.studies.balance.test_report_card import NEVER_REFILLED
from tests.support.bot_files import LOWEST, write_bot

OLD_STORE = Path(__file__).parents[1] / "store" / "format_1"


def blocks_of(page, results, **chosen):
    with drawing_on(Sheet(chosen, [])) as sheet:
        page.show(results)
    return sheet.blocks


def text_of(page, results):
    return re.sub("<[^>]*>", "", "".join(each for each in blocks_of(page, results) if isinstance(each, str)))


def test_a_planted_cycle_heads_the_page_and_a_transitive_field_has_none(store):
    assert "No cycle was found" in text_of(head_to_head, results_of(store, "spring"))
    results = results_of(store, "spring")
    planted = counts_of(np.random.default_rng(1), {(0, 1): 0.7, (1, 2): 0.6, (0, 2): 0.3}, 1000)
    results.counts = pl.concat([results.counts.filter(pl.col("measure") != "head_to_head"), planted])
    a, b, c = results.names[:3]
    said = f"Rock, paper, scissors: {a} beats {b}, {b} beats {c} and {c} beats {a}."
    assert text_of(head_to_head, results).startswith(said)


def test_wins_by_seat_are_those_of_the_stored_games(store):
    results = results_of(store, "spring")
    played = results.games().group_by("bot", "seat").agg(pl.col("win").mean()).collect()
    found = results.bots_by_seat().join(played, on=["bot", "seat"])
    assert len(found) == len(played) == 3 * len(results.names)
    assert found["value"].to_list() == pytest.approx(found["win"].to_list())


def test_wins_by_seat_count_the_games_that_were_forfeited(tmp_path):
    body = f"assert rng.random() > 0.005\n{LOWEST}"
    results = played(tmp_path, "chip-trick", [str(write_bot(tmp_path / "b", "shaky", body)), "lowest"], 300)
    exported = (
        results.games().filter(bot="shaky").group_by("seat").agg(pl.col("win", "fault").mean()).collect()
    )
    found = results.bots_by_seat().filter(bot="shaky").join(exported, on="seat")
    assert (len(found), found["fault"].min() > 0.05) == (3, True)
    assert found["value"].to_list() == pytest.approx(found["win"].to_list())


def test_the_houses_losses_lead_to_a_replay_that_exists(store):
    results = results_of(store, "pair chip-trick")
    loss = worst_losses(results)["house"][0]
    assert "seat=all" in address_of_loss(results, loss, loss.seat)


def test_a_run_that_was_stored_without_wins_by_seat_says_so():
    assert "holds no count" in text_of(bot, results_of(OLD_STORE, run_names(Store(OLD_STORE))[0]))


def test_seats_says_whether_a_gap_matters_and_that_weak_bots_played(tmp_path):
    text = text_of(seats, played(tmp_path, "216", "hasty", 600, players=4, rules=NEVER_REFILLED))
    assert text.startswith("The bots that played (hasty) are not all known to be strong.")
    assert "This is a problem. A second bot has not yet confirmed it. A gap between two seats is" in text


def test_across_table_sizes_shows_the_largest_run_until_the_reader_chooses_another(tmp_path):
    own = played(tmp_path, "216", "hasty", 20, "two")
    played(tmp_path, "216", "hasty", 20, "solo", players=1)
    played(tmp_path, "216", "hasty", 1, "trial", players=1)

    def runs_shown(**chosen):
        blocks = blocks_of(balance, own, topic="Seats and table sizes", **chosen)
        return [row[1] for row in [each for each in blocks if isinstance(each, Table)][-1].rows]

    assert runs_shown() == ["solo", "two"]
    assert runs_shown(for1="trial (1 game)") == ["trial", "two"]
