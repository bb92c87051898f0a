import polars as pl
import psutil
import pytest

from sim.engine.faults import Fault, FaultKind
from sim.errors import AleaError
from sim.learning.decisions import replaying
from sim.players.hosts.host import Host
from sim.players.hosts.pool import HostPool
from tests.support.bot_files import CAREFUL, now_and_then, write_bot
from tests.support.decisions import from_replays

COUNTING = """
from sim import bot

@bot("chip-trick")
class counting:
    seen, risk = 0, 0.2

    def see(self, event):
        self.seen = (3 * self.seen + getattr(event, "chip", 1)) % 1009

    def __call__(self, view, rng):
        if rng.random() < self.risk:
            raise ValueError
        self.risk = 0.02
        return view.legal[self.seen % len(view.legal)]
"""


def counted(run, table):
    """By bot, its rows and its faults in the table, and in the run's summary."""
    found = table.group_by("bot").agg(pl.len(), pl.col("move").null_count())
    return sorted(found.rows()), sorted(run.leaderboard()["bot", "decisions", "faults"].rows())


def test_every_form_of_bot_repeats_its_moves_and_its_faults(played, tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING)
    write_bot(tmp_path, "plain", now_and_then("return 99", 0.03))
    write_bot(tmp_path, "batch", 'return rng.choice(view["legal"])', form="batch")
    write_bot(tmp_path, "quick", CAREFUL, form="compiled")
    bots = [str(file) for file in sorted(tmp_path.glob("*.py"))]
    run = played("chip-trick", bots, 30, players=4, fixed_seats=True)
    table = run.decisions().collect()
    found, stored = counted(run, table)
    assert found == stored
    assert table.filter(pl.col("decision") == 0, bot="counting")["move"].has_nulls()
    assert table.filter(game=21).to_dicts() == from_replays(run, [21])


def test_time_limits_and_disqualification_happen_where_the_run_says(played, tmp_path):
    stuck = write_bot(tmp_path, "stuck", now_and_then("while True: pass", 0.02))
    run = played("chip-trick", [str(stuck), "careful", "random"], 30, move_time=0.02, fixed_seats=True)
    faults = run.games().filter("fault").collect()
    assert set(faults["fault_kind"]) == {"cpu_limit", "disqualified"}
    ends = run.decisions().filter(pl.col("move").is_null()).collect()
    assert ends["game", "seat"].sort("game").equals(faults["game", "seat"])


def test_no_host_sees_a_deal_twice_and_none_outlives_the_query(played, tmp_path, monkeypatch):
    run = played("chip-trick", [str(write_bot(tmp_path, "mine")), "careful"], 12)
    hosts, fresh, batches, play = [], HostPool.fresh, [], replaying.Replaying._play
    monkeypatch.setattr(HostPool, "fresh", lambda *given: hosts.append(fresh(*given)) or hosts[-1])
    monkeypatch.setattr(replaying.Replaying, "_play", lambda *given: batches.append(given[1]) or play(*given))
    monkeypatch.setattr(replaying, "_FEWEST_GAMES", 1)
    before = len(psutil.Process().children(recursive=True))
    run.decisions().collect()
    deals = [deal for games in batches for deal in set(games.deals)]
    assert len(deals) == len(set(deals)) > len(batches) > 1
    assert len(hosts) == run.games().filter(bot="mine").group_by("deal").len().collect()["len"].max()
    run.decisions().head(1).collect()
    assert all(host.is_closed for host in hosts)
    assert len(psutil.Process().children(recursive=True)) <= before


def test_a_bot_that_does_not_repeat_is_named_with_the_game(played, tmp_path, command):
    body = "return view.legal[os.urandom(1)[0] % len(view.legal)]"
    bots = [str(write_bot(tmp_path / "bots", "fickle", body, top="import os")), "careful", "random"]
    run = played("chip-trick", bots, 9, fixed_seats=True)
    with pytest.raises(AleaError, match=r"Game \d+ of 'run' went differently.*fickle does not repeat"):
        run.decisions().collect()
    status, _, errors = command(
        "export", "run", "out.csv", "--decisions", "--results", run._results.folder.store
    )
    assert (status, "fickle" in errors, list(tmp_path.iterdir())) == (2, True, [tmp_path / "bots"])


def test_a_fault_that_the_run_does_not_have_is_told(played, tmp_path, monkeypatch):
    run = played("chip-trick", [str(write_bot(tmp_path, "mine")), "careful", "random"], 3, fixed_seats=True)
    monkeypatch.setattr(Host, "answer", lambda *_: {0: Fault(FaultKind.CPU_LIMIT, "took too long")})
    with pytest.raises(AleaError, match=r"Game \d .* mine had a fault .*took too long.*machine is busy"):
        run.decisions().collect()
