"""Who is asking, and what they may do."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from sim.errors import AleaError, unknown
from sim.service.db.database import reading, stamp, writing
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.studies.check.registering import checked_author

Role = Literal["visitor", "author", "organiser"]


class NotAllowedError(AleaError):
    """The viewer lacks the right."""


class NotFoundError(AleaError):
    pass


class OverLimitError(AleaError):
    pass


class Viewer(NamedTuple):
    role: Role
    name: str = ""

    @property
    def is_organiser(self) -> bool:
        return self.role == "organiser"

    def owns(self, author: str) -> bool:
        return self.is_organiser or (self.role == "author" and self.name == author)

    def must_own(self, author: str, doing: str) -> None:
        if not self.owns(author):
            raise NotAllowedError(f"Only its author or the organiser may {doing}. {self._way_in}")

    def must_organise(self, doing: str) -> None:
        if not self.is_organiser:
            raise NotAllowedError(f"Only the organiser may {doing}. {self._way_in}")

    def must_be_known(self, doing: str) -> None:
        if self.role == "visitor":
            raise NotAllowedError(f"It takes a valid token to {doing}. Ask the organiser for one.")

    @property
    def _way_in(self) -> str:
        return f"This token is {self.name}'s." if self.name else "Give a valid token."


VISITOR = Viewer("visitor")
ORGANISER = Viewer("organiser", "organiser")  # on loopback without tokens, or at the command line


class Invited(NamedTuple):
    name: str
    role: Role
    issued: datetime
    is_revoked: bool


def needs_tokens(settings: Settings) -> bool:
    """Also once all are revoked: that must not open the door."""
    with reading(settings.store) as records:
        return not settings.is_on_loopback or bool(records.execute("SELECT 1 FROM tokens").fetchone())


def identify(settings: Settings, token: str | None, is_at_this_machine: bool) -> Viewer:
    if not needs_tokens(settings):
        return ORGANISER if is_at_this_machine else VISITOR
    with reading(settings.store) as records:
        query = "SELECT role, name FROM tokens WHERE hash = ? AND revoked IS NULL"
        found = records.execute(query, (_hashed(token or ""),)).fetchone()
    return Viewer(*found) if found else VISITOR


def _hashed(token: str) -> str:
    """A token has 192 random bits, so a quick hash without salt keeps it."""
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def as_known(store: Store, names: Sequence[str]) -> list[str]:
    """Each name in the letter case in which the store already has it."""
    known = [
        *(entry.bot.author for entry in Registry(store).versions()),
        *(each.name for each in invited(store)),
    ]
    spelling = {name.casefold(): name for name in known}
    checked = [checked_author(name, "An author's name") for name in names]
    return [spelling.setdefault(name.casefold(), name) for name in checked]


def issue(store: Store, names: Sequence[str], role: Role = "author") -> dict[str, str]:
    """A new token for each name, for all of them or none. A name's earlier token stops working."""
    tokens = {name: f"alea_{secrets.token_urlsafe(24)}" for name in as_known(store, names)}
    with writing(store) as records:
        for name, token in tokens.items():
            records.execute(
                "UPDATE tokens SET revoked = ? WHERE name = ? AND revoked IS NULL", (stamp(), name)
            )
            records.execute(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, NULL)", (_hashed(token), name, role, stamp())
            )
    return tokens


def revoke(store: Store, name: str) -> bool:
    """Whether the name had a valid token until now. Its bots stay."""
    names = {each.name.casefold(): each.name for each in invited(store)}
    if not names:
        raise AleaError(f"No tokens were issued in {store}. Name the store with --results.")
    if name.strip().casefold() not in names:
        raise unknown("invited name", name, names.values())
    with writing(store) as records:
        change = "UPDATE tokens SET revoked = ? WHERE name = ? AND revoked IS NULL"
        return bool(records.execute(change, (stamp(), names[name.strip().casefold()])).rowcount)


def invited(store: Store) -> list[Invited]:
    """Each name, with its latest token."""
    with reading(store) as records:
        rows = records.execute("SELECT name, role, issued, revoked FROM tokens ORDER BY issued").fetchall()
    latest = {
        name: Invited(name, role, datetime.fromisoformat(time), bool(end)) for name, role, time, end in rows
    }
    return sorted(latest.values(), key=lambda each: each.name.casefold())
