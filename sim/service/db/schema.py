"""The tables of the service's database. Each format is a list of changes to the one before it."""

import sqlite3

_FIRST_TABLES = (
    """tokens (
        hash TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, issued TEXT NOT NULL, revoked TEXT)""",
    """jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, kind TEXT NOT NULL, title TEXT NOT NULL,
        spec TEXT NOT NULL, seed TEXT NOT NULL, priority INTEGER NOT NULL, state TEXT NOT NULL,
        done INTEGER NOT NULL DEFAULT 0, total INTEGER NOT NULL DEFAULT 0, crashes INTEGER NOT NULL DEFAULT 0,
        message TEXT NOT NULL DEFAULT '', result TEXT NOT NULL DEFAULT '{}',
        created TEXT NOT NULL, started TEXT, ended TEXT)""",
    """submissions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, author TEXT NOT NULL, received TEXT NOT NULL,
        file_name TEXT NOT NULL, function TEXT, game TEXT, description TEXT, digest TEXT NOT NULL,
        outcome TEXT NOT NULL, crashes INTEGER NOT NULL DEFAULT 0, bot TEXT, report TEXT)""",
    "uploads (submission INTEGER PRIMARY KEY, content BLOB NOT NULL)",
    """boards (
        game TEXT, players INTEGER, basis TEXT NOT NULL, board TEXT NOT NULL, PRIMARY KEY (game, players))""",
    """ratings (
        game TEXT NOT NULL, players INTEGER NOT NULL, author TEXT NOT NULL, name TEXT NOT NULL,
        version TEXT NOT NULL, time TEXT NOT NULL, elo REAL NOT NULL, elo_low REAL, elo_high REAL,
        games INTEGER NOT NULL)""",
    "contests (name TEXT PRIMARY KEY, record TEXT NOT NULL)",
    "runner (only INTEGER PRIMARY KEY, state TEXT NOT NULL)",
)
_TO_FORMAT_1 = (
    *(f"CREATE TABLE {table}" for table in _FIRST_TABLES),
    "CREATE INDEX ratings_of_bot ON ratings (game, players, author, name)",
    "CREATE INDEX jobs_by_state ON jobs (state)",
)
_TO_FORMAT_2 = (
    "ALTER TABLE jobs ADD author TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE jobs ADD seconds REAL NOT NULL DEFAULT 0",
    "UPDATE jobs SET priority = 4 WHERE priority = 3",  # makes room for the settling of the usual table
    "ALTER TABLE submissions ADD seconds REAL NOT NULL DEFAULT 0",
    "ALTER TABLE ratings ADD provisional INTEGER NOT NULL DEFAULT 1",
    "CREATE TABLE sessions (hash TEXT PRIMARY KEY, token TEXT NOT NULL, started TEXT NOT NULL)",
)
_CHANGES = (_TO_FORMAT_1, _TO_FORMAT_2)
FORMAT = len(_CHANGES)


def upgrade(records: sqlite3.Connection, version: int) -> None:
    """Version 0 is a database without tables."""
    for number, changes in enumerate(_CHANGES[version:], version + 1):
        for change in changes:
            records.execute(change)
        records.execute(f"PRAGMA user_version = {number}")
