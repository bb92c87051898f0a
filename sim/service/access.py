"""Who is asking, and what they may do."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from sim.errors import AleaError, Option, UnknownNameError, unknown
from sim.service.db import tokens
from sim.service.db.tokens import Role, invited
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.studies.check.registering import checked_author


class NotAllowedError(AleaError):
    """The viewer lacks the right."""


class NotFoundError(UnknownNameError):
    """The service has no such job, submission, bot, contest or open game."""


class OverLimitError(AleaError):
    """A request is larger, or comes more often, than the service allows."""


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
            raise NotAllowedError(f"Only its author or the organiser may {doing}. {self._about_token}")

    def must_organise(self, doing: str) -> None:
        if not self.is_organiser:
            raise NotAllowedError(f"Only the organiser may {doing}. {self._about_token}")

    def must_be_known(self, doing: str) -> None:
        if self.role == "visitor":
            raise NotAllowedError(f"You need a valid token to {doing}. Ask the organiser for one.")

    @property
    def _about_token(self) -> str:
        return f"This token belongs to {self.name}." if self.name else "Give a valid token."


VISITOR = Viewer("visitor")
ORGANISER = Viewer("organiser", "organiser")  # on loopback without tokens, or at the command line


def needs_tokens(settings: Settings) -> bool:
    """Also when all are revoked, or revoking the last one would make everybody the organiser."""
    return not settings.is_on_loopback or tokens.any_issued(settings.store)


def identify(settings: Settings, token: str | None, is_at_this_machine: bool) -> Viewer:
    if not needs_tokens(settings):
        return ORGANISER if is_at_this_machine else VISITOR
    found = tokens.holder(settings.store, _hashed(token or ""))
    return Viewer(*found) if found else VISITOR


def _hashed(token: str) -> str:
    """A token has 192 random bits, so a quick hash without salt keeps it."""
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def as_known(store: Store, names: Sequence[str]) -> list[str]:
    """Each name in the letter case in which the store already has it."""
    known = [entry.bot.author for entry in Registry(store).versions()]
    known += [each.name for each in invited(store)]
    spelling = {name.casefold(): name for name in known}
    checked = [checked_author(name, "An author's name") for name in names]
    return [spelling.setdefault(name.casefold(), name) for name in checked]


def issue(store: Store, names: Sequence[str], role: Role = "author") -> dict[str, str]:
    """A new token for each name, for all of them or none. A name's earlier token stops working."""
    new = {name: f"alea_{secrets.token_urlsafe(24)}" for name in as_known(store, names)}
    tokens.replace(store, {name: _hashed(token) for name, token in new.items()}, role)
    return new


def revoke(store: Store, name: str) -> bool:
    """Whether the name had a valid token until now. Its bots stay."""
    names = {each.name.casefold(): each.name for each in invited(store)}
    if not names:
        raise UnknownNameError(
            f"No tokens were issued in {store}. Name the store with ", Option("results"), "."
        )
    if name.strip().casefold() not in names:
        raise unknown("invited name", name, names.values())
    return tokens.revoke(store, names[name.strip().casefold()])


def has_organiser(store: Store) -> bool:
    return any(each.role == "organiser" and not each.is_revoked for each in invited(store))
