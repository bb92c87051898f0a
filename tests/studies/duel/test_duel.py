import math
from collections import Counter

import numpy as np
import pytest

from sim.engine import bits
from sim.engine.outcomes import OUTCOME, Games
from sim.errors import InvalidOptionError
from sim.reports.duel import as_json, verdict
from sim.store import Store
from sim.studies.duel import playing
from sim.studies.duel.playing import play_duel
from sim.studies.duel.samples import Sampling
from sim.studies.duel.score import DuelScore
from sim.tournament.play.arena import Arena
from sim.tournament.play.shard import play_shard
from sim.tournament.runner import PlayContext
from tests.support.bot_files import now_and_then, write_bot
from tests.support.plans import plan_duel

HERE = PlayContext()
SHORT = {"players": 2, "seed": 1, "rules": {"tiles_to_win": 1}}


@pytest.mark.parametrize("players", range(1, 7))
def test_a_sample_is_seat_balanced_and_measures_the_elo_of_a_run(players):
    sampling, strengths = Sampling(players), np.array([10 ** (100 / 400), 1, 0.8])
    block = sampling.seatings(0, 1).bots
    assert ((block == 0).sum(axis=0) == (block == 1).sum(axis=0)).all()
    numbers, deals, bots = sampling.seatings(0, 240_000 // sampling.games)
    if players <= 2:
        bots = np.column_stack([bots, np.full(len(bots), 2)])  # the house
    outcomes = np.zeros(len(bots), OUTCOME)
    races = np.random.default_rng(1).exponential(1 / strengths[bots])  # the first home wins by Luce's model
    outcomes["winners"] = 1 << races.argmin(axis=1)
    a, b = sampling.figures(Games(numbers, deals, bots, outcomes))
    assert 400 * math.log10(a.sum() / b.sum()) == pytest.approx(100, abs=5)
    assert max(a.max(), b.max()) <= sampling.most + 1e-9


@pytest.mark.slow
@pytest.mark.parametrize("players", range(1, 7))
def test_the_weaker_bot_is_found_at_every_table_size(tmp_path, players):
    duel = play_duel(
        plan_duel("216", "random", "tactician", Store(tmp_path), players=players, seed=1, precision=100), HERE
    )
    assert duel.verdict == "worse"
    assert duel.elo <= duel.elo_high < 0
    assert "Elo worse than tactician" in str(verdict(duel))


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_bot_equals_itself(tmp_path, players):
    duel = play_duel(plan_duel("216", "nudger", "nudger", Store(tmp_path), players=players, seed=1), HERE)
    assert duel.verdict == "equal"
    assert str(verdict(duel)).startswith("nudger and nudger (copy) are equal to within 5 Elo")


@pytest.mark.parametrize("precision", [0, -1, math.nan, math.inf])
def test_a_precision_must_be_a_positive_number(tmp_path, precision):
    with pytest.raises(InvalidOptionError, match="`precision` cannot be"):
        plan_duel("216", "random", "tactician", Store(tmp_path), precision=precision)


def test_a_duel_is_undecided_when_its_games_run_out(tmp_path):
    duel = play_duel(plan_duel("chip-trick", "careful", "ducker", Store(tmp_path), games=100, seed=1), HERE)
    assert (duel.verdict, duel.games, duel.deals) == ("undecided", 102, 34)
    assert str(verdict(duel)).endswith("(102 games on 34 deals).")


@pytest.mark.parametrize("players", [2, 3])
def test_an_undecided_duel_tells_how_many_games_each_bot_won(tmp_path, players):
    plan = plan_duel("chip-trick", "careful", "ducker", Store(tmp_path), games=60, players=players, seed=1)
    duel, sampling = play_duel(plan, HERE), Sampling(players)
    with Arena(plan.run.manifest, plan.run.bundles.__getitem__) as arena:
        games, _ = arena.play(sampling.seatings(0, duel.games // sampling.games))
    wins = Counter()
    for bots, winners in zip(games.bots, games.outcomes["winners"].tolist(), strict=True):
        for seat in bits.members(winners):
            wins[bots[seat]] += 1 / winners.bit_count()
    told = as_json(duel)
    assert told["verdict"] == "undecided"
    assert [told["a"]["wins"], told["b"]["wins"]] == pytest.approx([wins[0], wins[1]])
    assert (
        f"careful won {round(wins[0], 1):g} of the games, and ducker won {round(wins[1], 1):g}."
        in told["sentence"]
    )


def test_shard_sizes_change_neither_the_result_nor_the_first_fault(tmp_path):
    shaky = write_bot(tmp_path, "shaky", now_and_then("raise KeyError(view.hand)", 0.003))
    plan = plan_duel("chip-trick", shaky, "highest", Store(tmp_path), precision=50, **SHORT)
    small, large = (play_duel(plan, PlayContext(shard_games=size)) for size in (140, None))
    assert small == large
    assert small.verdict == "better"
    assert small.a.fault_kinds == {"exception": small.a.faults}
    assert 'File "shaky.py", line 5' in small.a.traceback
    assert small.b.faults == 0


def test_a_disqualified_bot_ends_the_duel(tmp_path):
    quitter = write_bot(tmp_path, "quitter", "os._exit(0)", "import os")
    duel = play_duel(plan_duel("chip-trick", "careful", quitter, Store(tmp_path), **SHORT), HERE)
    assert (duel.verdict, duel.a.disqualified, duel.b.disqualified) == ("undecided", False, True)
    assert str(verdict(duel)).startswith("Undecided: quitter was disqualified")
    assert "exit status 0" in duel.b.first_fault
    assert duel.games < 10_000


@pytest.mark.ray
@pytest.mark.slow
def test_a_duel_is_the_same_in_threads_in_this_process_and_on_ray(tmp_path):
    plan = plan_duel(
        "chip-trick", write_bot(tmp_path, "mine"), "random", Store(tmp_path), precision=40, **SHORT
    )
    in_threads, here, on_ray = (
        play_duel(plan, PlayContext(count, shard_games=200)) for count in (None, 0, 2)
    )
    assert in_threads == here == on_ray
    assert in_threads.games > 400


def test_built_in_bots_play_no_shard_after_the_verdict(tmp_path, monkeypatch):
    def play_and_note(session, work, start, stop, lost):
        starts.append(start)
        return play_shard(session, work, start, stop, lost)

    starts = []
    monkeypatch.setattr("sim.tournament.play.loop.play_shard", play_and_note)
    monkeypatch.setattr(playing, "Threads", lambda count: pytest.fail("A thread would play on."))
    plan = plan_duel("216", "random", "tactician", Store(tmp_path), seed=1, precision=100)
    duel = play_duel(plan, PlayContext(shard_games=60))
    assert (duel.verdict, len(starts) > 1, max(starts) < duel.deals) == ("worse", True, True)


def test_a_shard_is_as_long_whether_one_worker_timed_the_bots_or_two(tmp_path):
    plan = plan_duel("chip-trick", "careful", "ducker", Store(tmp_path), **SHORT)
    together, apart = (playing._DuelPacer(DuelScore(plan), None) for _ in range(2))
    together.expect({0: 0.01, 1: 0.01})
    apart.expect({0: 0.01})
    apart.expect({1: 0.01})
    assert together.next_shard(slots=2) == apart.next_shard(slots=2)


def test_a_stopped_duel_goes_on_where_it_was(tmp_path):
    plan = plan_duel("chip-trick", "careful", "ducker", Store(tmp_path), games=3000, seed=1)
    score, standings = DuelScore(plan), []

    def stop(games, _):
        if games >= 900:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play_duel(plan, PlayContext(0, shard_games=300, on_progress=stop), score=score)
    resumed = play_duel(
        plan, PlayContext(0, shard_games=300), lambda duel: standings.append(duel.games), score
    )
    assert standings[0] == 1200
    assert resumed == play_duel(plan, HERE)
