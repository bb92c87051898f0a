"""A bot's record, against the same figures worked out from every game."""

import shutil

import numpy as np
import polars as pl
import pytest

from sim.service.db.ladders import Board, Rung
from sim.service.ladders.bot_record import record_of
from sim.store import Store
from sim.tournament.runner import PlayContext, start_run
from tests.support.bot_files import CAREFUL, LOWEST, now_and_then
from tests.support.plans import plan_run
from tests.support.registering import register_unchecked


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """ben's bot is replaced between two runs, which list ann's on either side of `random`."""
    store = Store(tmp_path_factory.mktemp("store"))
    register_unchecked(store.root, "ann", "mine", now_and_then("raise ValueError", 0.005))
    runs = {}
    for name, bots, body in (
        ("placement", "mine,random,his", LOWEST),
        ("settling", "his,random,mine", CAREFUL),
    ):
        register_unchecked(store.root, "ben", "his", body)
        plan = plan_run("chip-trick", bots, store, games=450, seed=name)
        runs[name] = start_run(plan, store, name, PlayContext(0))
    rungs = [Rung(bot=bot, label=bot.label) for bot in runs["settling"].manifest.bots]
    rungs[-1].run = "placement"
    return store, Board(rungs=rungs, runs=["settling", "placement"]), runs


def share_by_hand(runs, rival):
    """With its margin, by the delta method over deals."""
    wins = [pl.col("win").filter(pl.col("bot") == bot).sum().alias(bot) for bot in ("mine", rival)]
    deals = pl.concat(run.games().collect().group_by("deal").agg(wins) for run in runs)
    own, both = deals["mine"].to_numpy(), (deals["mine"] + deals[rival]).to_numpy()
    share = own.sum() / both.sum()
    return share, 1.96 * np.sqrt(((own - share * both) ** 2).sum()) / both.sum(), round(both.sum())


def test_runs_add_up_and_a_replaced_versions_games_count_for_nobody(ladder):
    store, board, runs = ladder
    record = record_of(store, board, board.rungs[-1])
    assert list(record.shares) == ["ben/his", "random"]
    for rival, counted in (("random", runs.values()), ("ben/his", [runs["settling"]])):
        found, (share, margin, wins) = (
            record.shares[rival],
            share_by_hand(counted, rival.removeprefix("ben/")),
        )
        assert (found.value, found.occasions) == (pytest.approx(share), wins)
        assert (found.high - found.low) / 2 == pytest.approx(margin, rel=0.04)
    faults = sum(run.games().collect()["fault"].sum() for run in runs.values())
    assert (record.games, record.faults.total(), faults > 0) == (900, faults, True)
    assert [each.run for each in record.appearances] == ["placement", "settling"]
    assert [each.run for each in record_of(store, board, board.rungs[0]).appearances] == ["settling"]


def test_a_run_that_is_gone_is_left_out_and_counted(ladder, tmp_path):
    store, board, _ = ladder
    shutil.copytree(store.run_path("placement"), Store(tmp_path).run_path("placement"))
    record = record_of(Store(tmp_path), board, board.rungs[-1])
    assert (list(record.shares), record.games, record.unreadable) == (["random"], 450, 1)
