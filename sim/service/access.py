"""Who is asking, and what they may do."""

import difflib
import hashlib
import re
import secrets
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from sim.errors import AleaError, InvalidOptionError, Option, UnknownNameError, unknown
from sim.service.db import sessions, tokens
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


def identify(settings: Settings, token: str | None, is_at_this_machine: bool, cookie: str = "") -> Viewer:
    """By the token, else by the secret of a browser's session."""
    if not needs_tokens(settings):
        return ORGANISER if is_at_this_machine else VISITOR
    digest = _hashed(token) if token else sessions.token_of(settings.store, _hashed(cookie))
    found = tokens.holder(settings.store, digest)
    return Viewer(*found) if found else VISITOR


def start_session(store: Store, token: str) -> str | None:
    """Its secret, if the token is valid."""
    if not tokens.holder(store, _hashed(token)):
        return None
    secret = secrets.token_urlsafe(24)
    sessions.start(store, _hashed(secret), _hashed(token))
    return secret


def end_session(store: Store, secret: str) -> bool:
    """Whether there was one."""
    if not tokens.holder(store, sessions.token_of(store, _hashed(secret))):
        return False
    sessions.end(store, _hashed(secret))
    return True


def _hashed(token: str) -> str:
    """A token has 192 random bits, so a quick hash without salt keeps it."""
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()


def known_authors(store: Store) -> list[str]:
    """Those who have a bot, then those who were invited."""
    with_bots = [entry.bot.author for entry in Registry(store).versions()]
    return [*with_bots, *(each.name for each in invited(store))]


def as_known(store: Store, names: Sequence[str]) -> list[str]:
    """Each name in the letter case in which the store already has it."""
    spelling = {_caseless(name): name for name in known_authors(store)}
    checked = [checked_author(name, "An author's name") for name in names]
    return [spelling.setdefault(_caseless(name), name) for name in checked]


def _caseless(name: str) -> str:
    """An accent may be typed as a part of its letter, or after it."""
    return unicodedata.normalize("NFD", name).casefold()


def refuse_near_miss(store: Store, name: str) -> None:
    """A new author's name must not look like a slip for an invited one."""
    (name,) = as_known(store, [name])
    if name in known_authors(store):
        return
    # Names with other numbers, such as team 1 and team 2, differ on purpose.
    digits = re.findall(r"\d", name)
    alike = {_bare(each.name): each.name for each in invited(store) if re.findall(r"\d", each.name) == digits}
    if close := difflib.get_close_matches(_bare(name), alike, n=1, cutoff=0.8):
        raise InvalidOptionError(
            f"{name} is not invited. Did you mean {alike[close[0]]}? If this is another person, invite them "
            "first with `alea invite`."
        )


def _bare(name: str) -> str:
    """Its words in the alphabet's order, without accents or punctuation."""
    plain = "".join(each for each in _caseless(name) if not unicodedata.combining(each))
    return "".join(sorted(re.split(r"[\W_]+", plain)))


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
