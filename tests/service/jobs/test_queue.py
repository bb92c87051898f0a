"""The queue's states, and what the records do with crashes and damage."""

import sqlite3

import pytest

from sim.errors import AleaError
from sim.service.access import ORGANISER
from sim.service.db import jobs
from sim.service.db.database import reading, writing
from sim.service.db.jobs import Priority
from sim.service.jobs import job_queue, runner, work
from sim.service.settings import Settings
from sim.store import Store
from sim.workers.opening import open_workers


def add(store, priority=Priority.LAUNCHED, **options):
    with writing(Store(store)) as records:
        return jobs.enqueue(records, "test", "A test", {}, priority, **options)


def state_after(store, monkeypatch, play):
    monkeypatch.setitem(work.KINDS, "test", play)
    job = jobs.take_next(Store(store))
    with open_workers(0) as workers:
        runner.play(job, Settings(store=Store(store)), workers)
    return job_queue.job(Store(store), ORGANISER, job.id)


def test_urgent_jobs_come_first_then_the_oldest_and_a_key_is_queued_once(tmp_path):
    late, early = add(tmp_path, key="a"), add(tmp_path, Priority.PLACEMENT)
    last = add(tmp_path)
    assert add(tmp_path, key="a") == late
    assert [jobs.take_next(Store(tmp_path)).id for _ in range(3)] == [early, late, last]
    assert jobs.take_next(Store(tmp_path)) is None


def test_a_job_makes_way_for_a_placement(tmp_path, monkeypatch):
    def play(task):
        add(tmp_path, Priority.PLACEMENT)
        task.context.on_progress(1, 2)
        return {}

    add(tmp_path)
    assert state_after(tmp_path, monkeypatch, play).state == "queued"


def test_a_cancelled_job_stops_at_its_next_progress_and_can_be_resumed(tmp_path, monkeypatch):
    def play(task):
        job_queue.cancel(Store(tmp_path), ORGANISER, task.job.id)
        task.context.on_progress(3, 10)

    add(tmp_path)
    job = state_after(tmp_path, monkeypatch, play)
    assert (job.state, job.done, job.total) == ("cancelled", 3, 10)
    with pytest.raises(AleaError, match="nothing to cancel"):
        job_queue.cancel(Store(tmp_path), ORGANISER, job.id)
    job_queue.resume(Store(tmp_path), ORGANISER, job.id)
    done = state_after(tmp_path, monkeypatch, lambda task: {"seed": task.job.seed})
    assert (done.state, done.result) == ("done", {"seed": job.seed})


@pytest.mark.parametrize(
    ("error", "message"), [(AleaError("No deck."), "No deck."), (KeyError(), "unexpectedly")]
)
def test_a_job_that_fails_says_why_and_the_runner_goes_on(tmp_path, monkeypatch, error, message):
    def play(task):
        raise error

    add(tmp_path)
    job = state_after(tmp_path, monkeypatch, play)
    assert (job.state, message in job.message) == ("failed", True)


def test_a_job_that_keeps_meeting_crashes_is_put_aside(tmp_path):
    number = add(tmp_path)
    for _ in range(jobs.MOST_CRASHES):
        assert jobs.take_next(Store(tmp_path)).id == number
        jobs.recover(Store(tmp_path))
    assert job_queue.job(Store(tmp_path), ORGANISER, number).state == "failed"


def test_reading_creates_nothing_and_a_change_that_fails_leaves_nothing(tmp_path):
    assert (jobs.waiting(Store(tmp_path)), list(tmp_path.iterdir())) == (0, [])
    add(tmp_path)
    with pytest.raises(ZeroDivisionError), writing(Store(tmp_path)) as records:
        records.execute("DELETE FROM jobs").rowcount / 0
    assert jobs.waiting(Store(tmp_path)) == 1


def test_newer_or_damaged_records_are_refused_by_name(tmp_path):
    add(tmp_path)
    file = tmp_path / "service" / "service.db"
    sqlite3.connect(file).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(AleaError, match=r"format 99.*Upgrade"), reading(Store(tmp_path)):
        pass
    file.write_bytes(b"not a database" * 100)
    with pytest.raises(AleaError, match=r"service\.db is damaged"):
        add(tmp_path)


def test_a_job_that_takes_the_workers_down_counts_as_a_crash_and_a_pause_keeps_the_count(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(runner, "_are_alive", lambda workers: False)
    add(tmp_path)
    with pytest.raises(AleaError):
        state_after(tmp_path, monkeypatch, lambda task: 1 / 0)
    jobs.recover(Store(tmp_path))
    jobs.put_back(Store(tmp_path), jobs.take_next(Store(tmp_path)))
    assert jobs.take_next(Store(tmp_path)).crashes == 1


def test_authors_take_turns_and_the_one_who_has_had_least_goes_first(tmp_path):
    store, turn = Store(tmp_path), jobs.TURN_SECONDS
    long, next_of_same = add(tmp_path, author="ann"), add(tmp_path, author="ann")
    running = jobs.take_next(store)
    assert (running.id, jobs.note_progress(store, running, 1, 9, 2 * turn)) == (long, (False, False))
    other = add(tmp_path, author="bob")
    assert jobs.note_progress(store, running, 2, 9, turn / 2) == (False, False)
    assert jobs.note_progress(store, running, 3, 9, 2 * turn) == (False, True)
    jobs.put_back(store, running)
    assert [jobs.take_next(store).id for _ in range(3)] == [other, long, next_of_same]


def test_a_placement_that_takes_long_lets_all_other_placements_go_first(tmp_path):
    store = Store(tmp_path)
    add(tmp_path, Priority.PLACEMENT, author="ann")
    running = jobs.take_next(store)
    add(tmp_path, Priority.PLACEMENT, author="ann")
    assert jobs.note_progress(store, running, 1, 9, 1) == (False, False)
    assert jobs.note_progress(store, running, 2, 9, jobs.TURN_SECONDS + 1) == (False, True)
    assert jobs.by_number(store, running.id).priority == Priority.LAUNCHED
