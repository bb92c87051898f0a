"""The table `tokens`. It holds their hashes, never the tokens themselves."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal, NamedTuple

from sim.service.db.database import reading, stamp, writing
from sim.store import Store

Role = Literal["visitor", "author", "organiser"]

_REVOKE = "UPDATE tokens SET revoked = ? WHERE name = ? AND revoked IS NULL"


class Invited(NamedTuple):
    name: str
    role: Role
    issued: datetime
    is_revoked: bool


def any_issued(store: Store) -> bool:
    with reading(store) as records:
        return bool(records.execute("SELECT 1 FROM tokens").fetchone())


def holder(store: Store, digest: str) -> tuple[Role, str] | None:
    """The role and the name, if the token is valid."""
    query = "SELECT role, name FROM tokens WHERE hash = ? AND revoked IS NULL"
    with reading(store) as records:
        row = records.execute(query, (digest,)).fetchone()
    return (row["role"], row["name"]) if row else None


def invited(store: Store) -> list[Invited]:
    """Each name, with its latest token."""
    with reading(store) as records:
        rows = records.execute("SELECT name, role, issued, revoked FROM tokens ORDER BY issued").fetchall()
    latest = {
        name: Invited(name, role, datetime.fromisoformat(at), bool(end)) for name, role, at, end in rows
    }
    return sorted(latest.values(), key=lambda each: each.name.casefold())


def replace(store: Store, digests: Mapping[str, str], role: Role) -> None:
    """Gives each name a new token, and revokes its earlier one."""
    with writing(store) as records:
        for name, digest in digests.items():
            records.execute(_REVOKE, (stamp(), name))
            records.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, NULL)", (digest, name, role, stamp()))


def revoke(store: Store, name: str) -> bool:
    with writing(store) as records:
        return bool(records.execute(_REVOKE, (stamp(), name)).rowcount)
