"""The table `sessions`: which token each signed-in browser stands for. Both are kept as hashes."""

from sim.service.db.database import reading, stamp, writing
from sim.store import Store

MOST_FOR_A_TOKEN = 20


def start(store: Store, digest: str, token: str) -> None:
    latest = "SELECT hash FROM sessions WHERE token = ?1 ORDER BY rowid DESC LIMIT ?2"
    with writing(store) as records:
        records.execute("INSERT INTO sessions VALUES (?, ?, ?)", (digest, token, stamp()))
        records.execute(
            f"DELETE FROM sessions WHERE token = ?1 AND hash NOT IN ({latest})", (token, MOST_FOR_A_TOKEN)
        )


def token_of(store: Store, digest: str) -> str:
    """A cookie that has no session may hold the token itself, as those of Alea 0.1 do."""
    with reading(store) as records:
        row = records.execute("SELECT token FROM sessions WHERE hash = ?", (digest,)).fetchone()
    return row["token"] if row else digest


def end(store: Store, digest: str) -> None:
    """A cookie that holds a token gets a session that stands for no token."""
    with writing(store) as records:
        records.execute("DELETE FROM sessions WHERE hash = ?", (digest,))
        records.execute(
            "INSERT INTO sessions SELECT hash, '', ? FROM tokens WHERE hash = ?", (stamp(), digest)
        )
