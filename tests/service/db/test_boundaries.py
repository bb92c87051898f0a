"""Only `sim/service/db` speaks SQL."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
DB = ROOT / "sim/service/db"
SQL = re.compile(
    r"\b(SELECT|INSERT INTO|REPLACE INTO|DELETE FROM|UPDATE \w+ SET|CREATE (TABLE|INDEX)|PRAGMA)\b"
    r"|\b(WHERE|ORDER BY)\b|\b\w+ (=|<|>|IN) \(?\?|\bsqlite3\b"
)


def sql_in(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value=str(text)) | ast.alias(name=text) | ast.ImportFrom(module=str(text)):
                found += [match[0] for match in SQL.finditer(text)]
            case ast.Attribute(attr="execute" | "executemany" | "executescript"):
                found.append(node.attr)
    return found


@pytest.mark.slow
def test_no_other_source_file_has_sql_or_uses_sqlite():
    files = [file for folder in ("sim", "dashboard") for file in (ROOT / folder).rglob("*.py")]
    with_sql = {file for file in files if sql_in(file.read_text(encoding="utf-8"))}
    assert with_sql == set(DB.glob("*.py")) - {DB / "__init__.py"}


@pytest.mark.parametrize(
    "source",
    [
        "import sqlite3",
        "from sqlite3 import Row",
        "records.execute(query)",
        'f"SELECT {columns} FROM jobs"',
        'select(store, "id = ?", number)',
    ],
)
def test_each_way_to_use_sql_is_noticed(source):
    assert len(sql_in(source)) == 1
