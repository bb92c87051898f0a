"""The table `contests`: one JSON text for each."""

from sim.service.db.database import Records


def names(records: Records) -> list[str]:
    """Newest first."""
    return [name for (name,) in records.execute("SELECT name FROM contests ORDER BY rowid DESC")]


def read(records: Records, name: str) -> str:
    return str(records.execute("SELECT record FROM contests WHERE name = ?", (name,)).fetchone()[0])


def write(records: Records, name: str, text: str) -> None:
    change = "INSERT INTO contests VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET record = excluded.record"
    records.execute(change, (name, text))
