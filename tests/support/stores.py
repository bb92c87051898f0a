"""Looks at stores from outside."""

import sqlite3
from contextlib import closing
from pathlib import Path


def contents_of(folder):
    """Every file but the locks, by its relative path. A database is its format and its rows."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and not path.name.endswith("lock"))
    return {
        path.relative_to(folder).as_posix(): rows_of(path) if path.name == "service.db" else path.read_bytes()
        for path in files
    }


def rows_of(database):
    with closing(sqlite3.connect(database)) as records:
        return [*records.execute("PRAGMA user_version").fetchone(), *records.iterdump()]
