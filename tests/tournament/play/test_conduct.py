"""The limit on a bot's mean thinking time."""

import pytest

from sim.stats.summary import LOST_PROCESSES, TOO_SLOW
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.play.arena import Arena
from sim.tournament.runner import PlayContext, resume_run
from sim.tournament.schedule import schedule_of
from tests.support.bot_files import LOWEST, write_bot
from tests.support.plans import plan_run


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Of a bot that sleeps a tenth of a second at each decision: what it was asked, and its conduct."""
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.2)
    monkeypatch.setattr("sim.tournament.play.conduct._WARMING_SECONDS", 0.1)
    bot = write_bot(tmp_path, "sleepy", f"time.sleep(0.1)\n{LOWEST}", "import time")
    plan = plan_run("chip-trick", [bot, "random", "lowest"], Store(tmp_path), mean_time=1e-5)

    def play(*shards):
        with Arena(plan.manifest, plan.bundles.__getitem__) as arena:
            for deals, lost in shards:
                games, notes = arena.play(schedule_of(plan.manifest).seatings(0, deals), lost)
        return games, {what: amount for bot, what, amount in notes["conduct"] if bot == 0}

    return play


def test_a_slow_bot_is_stopped_in_the_middle_of_a_batch(play):
    games, conduct = play((2000, {}))
    assert conduct[TOO_SLOW] == 1
    assert conduct["decisions"] < 100
    assert games.outcomes["fault"][:, :3][games.bots == 0].all()


def test_a_slow_bot_that_other_workers_found_too_stays_disqualified(play):
    assert play((1, {}), (1, {0: 20}))[1].get(LOST_PROCESSES, 0) == 0


def test_loading_at_the_first_decision_of_each_process_is_not_slowness(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.3)
    lazily = "import functools, time\nweights = functools.cache(lambda: time.sleep(0.3))"
    bot = write_bot(tmp_path, "lazy", f"weights()\n{LOWEST}", lazily)
    plan = plan_run("chip-trick", [bot, "random", "lowest"], Store(tmp_path), mean_time=1e-3)
    with Arena(plan.manifest, plan.bundles.__getitem__) as arena:
        games, _ = arena.play(schedule_of(plan.manifest).seatings(0, 2))
    assert not games.outcomes["fault"].any()


def test_a_run_that_is_resumed_again_and_again_gives_a_slow_bot_no_new_slack(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.5)
    monkeypatch.setattr("sim.tournament.play.conduct._WARMING_SECONDS", 0.0)
    busy = "until = time.process_time() + 0.003\nwhile time.process_time() < until: pass"
    bot, store = write_bot(tmp_path, "slow", f"{busy}\n{LOWEST}", "import time"), Store(tmp_path)
    plan = plan_run("chip-trick", [bot, "random", "lowest"], store, games=3, mean_time=1e-4)
    folder = RunFolder.create(store, "resumed", plan.manifest, plan.copies())
    is_out = [bool(resume_run(folder, PlayContext(0), games).disqualified) for games in range(3, 60, 3)]
    assert (is_out[0], is_out[-1]) == (False, True)


def test_short_naps_count_also_where_a_bot_is_asked_for_one_decision_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.2)
    bot = write_bot(tmp_path, "napping", f"time.sleep(0.02)\n{LOWEST}", "import time")
    plan = plan_run("chip-trick", [bot, "random", "lowest"], Store(tmp_path), mean_time=1e-3)
    with Arena(plan.manifest, plan.bundles.get) as arena:
        deals = (arena.play(schedule_of(plan.manifest).seatings(deal, deal + 1)) for deal in range(5))
        assert any((0, TOO_SLOW, 1) in notes["conduct"] for _, notes in deals)
