"""Hands out tokens. One that works is replaced only on request, since it cannot be shown again."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from sim.errors import InvalidOptionError, Option
from sim.paths import user_path
from sim.service import access
from sim.service.csv_files import csv_of
from sim.service.db.tokens import Role, invited
from sim.service.rosters.table import Roster
from sim.store import Store
from sim.store.files import check_target, writing_to

_ADDED = ("author", "token")  # a roster has them too, if it is an earlier file of tokens


class Invitations(NamedTuple):
    tokens: dict[str, str]  # the new ones, by name
    role: Role
    kept: list[str]  # whose token still works
    revoked: list[str]  # a roster does not let them back in
    file: Path | None


def invite_one(
    store: Store, roster: Roster, is_organiser: bool, replace: bool, out: Path | None
) -> Invitations:
    """Of the one name in `roster`. A replaced token's rights pass to the new one."""
    (name,) = access.as_known(store, roster.names)
    held = next((each for each in invited(store) if each.name == name and not each.is_revoked), None)
    if held and not replace:
        raise InvalidOptionError(
            f"{name} got a token on {held.issued:%Y-%m-%d}, and it cannot be shown again. ",
            Option("replace"),
            " issues a new token and revokes the old one.",
        )
    role: Role = "organiser" if is_organiser else held.role if held else "author"
    return Invitations(_issued(store, roster, [name], role, out), role, [], [], out)


def invite_all(store: Store, roster: Roster, replace: bool, out: Path | None) -> Invitations:
    """Those who never had a token; with `replace`, also the authors who have one."""
    names, known = access.as_known(store, roster.names), {each.name: each for each in invited(store)}
    revoked = [name for name in names if name in known and known[name].is_revoked]
    holders = [name for name in names if name in known and name not in revoked]
    kept = [name for name in holders if not replace or known[name].role == "organiser"]
    if not (new := [name for name in names if name not in kept and name not in revoked]):
        return Invitations({}, "author", kept, revoked, None)
    return Invitations(_issued(store, roster, new, "author", out), "author", kept, revoked, out)


def revoke_all(store: Store, roster: Roster) -> list[str]:
    """The authors on it whose token worked until now."""
    names = set(access.as_known(store, roster.names))
    authors = [each.name for each in invited(store) if each.name in names and each.role == "author"]
    return [name for name in authors if access.revoke(store, name)]


def _issued(store: Store, roster: Roster, names: list[str], role: Role, out: Path | None) -> dict[str, str]:
    if out is None:
        return access.issue(store, names, role)
    out = user_path(out)
    check_target(out, store, [".csv"])
    if os.path.lexists(out):
        risk = "It may hold the only copy of some tokens"
        raise InvalidOptionError(f"{out} exists. {risk}, so choose another name.")
    with writing_to(out), open(out, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        try:
            # The room is taken first, so that a full disk stops this before any token exists.
            file.write(b" " * len(_mail_merge(roster, dict.fromkeys(names, "x" * 64))))
            file.flush()
            tokens = access.issue(store, names, role)
        except BaseException:
            out.unlink()
            raise
        file.seek(0)
        file.write(_mail_merge(roster, tokens))
        file.truncate()
        os.fsync(file.fileno())
    return tokens


def _mail_merge(roster: Roster, tokens: Mapping[str, str]) -> bytes:
    spelling = {name.casefold(): name for name in tokens}
    people = [person for person in roster.people if person.name.casefold() in spelling]
    authors = [spelling[person.name.casefold()] for person in people]
    columns: dict[str, list[str]] = {"author": authors, "token": [tokens[name] for name in authors]}
    width = max(len(roster.headings), *(len(person.row.cells) for person in people))
    for place, heading in enumerate([*roster.headings, *[""] * (width - len(roster.headings))]):
        cells = [person.row.at(place) for person in people]
        if heading.lower() not in _ADDED and (heading or any(cells)):
            name = heading or f"column {place + 1}"
            columns[f"{name} {place + 1}" if name in columns else name] = cells
    return csv_of(pl.DataFrame(columns))
