"""The database's formats, and what is done when its file is lost."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from sim.errors import StoreError
from sim.service import access
from sim.service.db import jobs, tokens
from sim.service.db.database import reading, writing
from sim.service.db.jobs import Priority
from sim.service.settings import Settings
from sim.store import Store
from tests.cli.conftest import command  # noqa: F401
from tests.support.browser import free_port
from tests.support.service import jobs_with
from tests.support.stores import rows_of


@pytest.fixture
def released(tmp_path):
    store = Store(tmp_path / "released")
    shutil.copytree(Path(__file__).parents[2] / "store/format_1_service/service", store.service)
    return store


def tables_of(records):
    return sorted(map(tuple, records.execute("SELECT name, sql FROM sqlite_master")))


def test_format_1_is_read_as_format_2_without_being_changed(released):
    before = released.database.read_bytes()
    with reading(released) as records:
        assert records.execute("PRAGMA user_version").fetchone()[0] == 2
        assert records.execute("SELECT count(*) FROM sessions").fetchone()[0] == 0
        assert {row["provisional"] for row in records.execute("SELECT * FROM ratings")} == {1}
    assert {(job.author, job.seconds) for job in jobs_with(released)} == {("", 0)}
    assert (released.database.read_bytes(), list(released.service.iterdir())) == (before, [released.database])


def test_the_first_write_upgrades_it_to_what_was_read_and_to_the_tables_of_a_new_one(released, tmp_path):
    with reading(released) as records:
        records.row_factory = None
        as_read = [2, *records.iterdump()]
    with writing(released) as upgraded, writing(Store(tmp_path / "new")) as new:
        assert tables_of(upgraded) == tables_of(new)
    assert rows_of(released.database) == as_read


def test_placements_at_other_tables_keep_their_meaning(released):
    with closing(sqlite3.connect(released.database)) as records:
        others = [number for (number,) in records.execute("SELECT id FROM jobs WHERE priority = 3")]
    assert [job.id for job in jobs_with(released, priority=Priority.OTHER_PLACEMENT)] == others != []


def test_a_write_that_fails_does_not_upgrade(released):
    before = rows_of(released.database)
    with pytest.raises(ZeroDivisionError), writing(released):
        raise ZeroDivisionError
    assert rows_of(released.database) == before


@pytest.mark.parametrize("is_new", [True, False])
def test_first_writers_and_readers_at_once_see_no_damage(released, tmp_path, is_new):
    store = Store(tmp_path / "new") if is_new else released
    before = len(tokens.invited(store))

    def use(number):
        return jobs.waiting(store) if number % 2 else access.issue(store, [f"author {number}"])

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(use, range(16)))
    assert len(tokens.invited(store)) == before + 8
    assert [path.name for path in store.root.rglob("*")] == ["service", "service.db"]


@pytest.mark.parametrize("size", [None, 0, 1, 100, 5000])
def test_records_that_were_cut_or_deleted_never_switch_tokens_off(command, tmp_path, size):  # noqa: F811
    store = Store(tmp_path / "results")
    access.issue(store, ["Ann"])
    assert store.service.stat().st_mode & 0o777 == 0o700
    left = [] if size is None else [store.database.read_bytes()[:size]]
    store.database.unlink()
    for content in left:
        store.database.write_bytes(content)
    with pytest.raises(StoreError, match="damaged"):
        access.needs_tokens(Settings(store=store))
    for words in (["serve", "--port", free_port()], ["dashboard", "--port", free_port()], ["invite", "Bob"]):
        status, _, errors = command(*words)
        assert (status, "service.db is" in errors, "damaged" in errors) == (2, True, True)
    assert [path.read_bytes() for path in store.service.glob("*.db")] == left
    store.service.rename(tmp_path / "away")
    assert command("invite", "Bob")[0] == 0
