"""`alea invite`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sim.cli import flags
from sim.cli.output import print_json, print_table, say, warn
from sim.errors import InvalidOptionError, unknown
from sim.phrases import counted
from sim.store import Store

if TYPE_CHECKING:
    from sim.service.invites import Invitations
    from sim.service.rosters.table import Roster

Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The roster's encoding, such as cp1250, if names look wrong.")
]


def invite(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="In quotes, if it has spaces.")] = None,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Everyone in this CSV, xlsx or list who has no token yet.")
    ] = None,
    encoding: Encoding = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the new tokens to this CSV, for a mail merge.")
    ] = None,
    organiser: Annotated[bool, Option("--organiser", help="A token that may do everything.")] = False,
    replace: Annotated[bool, Option("--replace", help="Issue a new token, revoking the old one.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Revoke the token. The bots stay.")] = False,
    listing: Annotated[bool, Option("--list", help="Show who has a token.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Issue tokens for `alea serve`. Once there is one, the service asks everybody for a token."""
    given = {"NAME": name is not None, "--roster": roster, "--list": listing, "--revoke": revoke}
    _check_together({**given, "--organiser": organiser, "--replace": replace, "--out": out})
    if encoding is not None and not roster:
        raise InvalidOptionError("--encoding is for a roster's file. Add --roster FILE, or remove it.")
    from sim.service import access, invites
    from sim.service.rosters.roster import roster_of_one

    store = Store.named(results)
    if listing:
        return _show_list(store, as_json)
    people = open_roster(roster, encoding) if roster else roster_of_one(name or "")
    if revoke:
        return _revoke(store, people, roster is not None, as_json)
    known = {each.name for each in access.invited(store)}
    if roster:
        invited = invites.invite_all(store, people, replace, out)
    else:
        invited = invites.invite_one(store, people, organiser, replace, out)
        if replace and (new := invited.tokens.keys() - known):
            stranger = unknown("name", new.pop(), known)
            warn(f"No token was replaced. {stranger} This token is for a new person; --revoke takes it back.")
    _show_invited(invited, as_json)
    if not known:
        warn("From now on the service asks everybody for a token, on this machine too.")
    _warn_without_organiser(store)


def open_roster(file: Path, encoding: str | None) -> "Roster":
    """Also says how it was read."""
    from sim.service.rosters.roster import read_roster
    from sim.spreadsheets.encodings import checked_encoding, how_names_read

    roster = read_roster(file, None if encoding is None else checked_encoding(encoding))
    for note in roster.notes:
        warn(f"{file}: {note}", "dim")
    if read := how_names_read(roster.encoding, roster.names):
        warn(f"{file} {read}. If a name looks wrong, give the file's encoding, such as --encoding cp1250.")
    return roster


def _check_together(given: dict[str, object]) -> None:
    clashes = {
        "--list": ("NAME", "--roster", "--revoke", "--organiser", "--replace", "--out"),
        "--revoke": ("--organiser", "--replace", "--out"),
        "--roster": ("NAME", "--organiser"),
    }
    for flag, others in clashes.items():
        for other in others:
            if given[flag] and given[other]:
                raise InvalidOptionError(f"{flag} cannot be used with {other}. Remove one of them.")
    if not (given["NAME"] or given["--roster"] or given["--list"]):
        raise InvalidOptionError("Give a NAME, --roster FILE or --list. See `alea invite --help`.")


def _show_invited(invited: "Invitations", as_json: bool) -> None:
    tokens, role, kept, revoked, file = invited
    if as_json:
        issued = [{"name": name, "role": role, "token": token} for name, token in tokens.items()]
        return print_json({"issued": issued, "kept": kept, "revoked": revoked, "file": file})
    if file:
        say(f"Wrote {counted(len(tokens), 'new token')} to {file}. Delete it after handing them out.", "bold")
    elif tokens:
        for name, token in tokens.items():  # not a table, which a narrow terminal would fold
            say(f"{token}  {name} (organiser)" if role == "organiser" else f"{token}  {name}")
        say("Copy each token now: it cannot be shown again.", "bold")
    else:
        say("Nobody on the roster needs a token, so none was issued.", "bold")
    if tokens:
        say("Use a token on the service's /sign-in page, or as ALEA_TOKEN with `alea submit --server URL`.")
    if kept:
        say(f"{counted(len(kept), 'earlier token')} will continue to work.")
    if revoked:
        say(f"Still revoked: {', '.join(revoked)}. `alea invite NAME` issues a new token.")


def _revoke(store: Store, people: "Roster", is_roster: bool, as_json: bool) -> None:
    from sim.service import access, invites

    if is_roster:
        ended = invites.revoke_all(store, people)
    else:
        ended = [name for name in access.as_known(store, people.names) if access.revoke(store, name)]
    if as_json:
        print_json({"revoked": ended})
    elif ended:
        say(f"Revoked: {', '.join(ended)}. Their bots stay.")
    else:
        say("There was no valid token to revoke.")
    _warn_without_organiser(store)


def _show_list(store: Store, as_json: bool) -> None:
    from sim.service import access

    invited = access.invited(store)
    if as_json:
        rows = [
            {"name": name, "role": role, "issued": issued.isoformat(), "revoked": is_revoked}
            for name, role, issued, is_revoked in invited
        ]
        print_json({"invited": rows})
    elif invited:
        cells = [
            [name, role, f"{issued.astimezone():%Y-%m-%d %H:%M %Z}", "revoked" if is_revoked else ""]
            for name, role, issued, is_revoked in invited
        ]
        print_table(["Name", "Role", "Issued", "Note"], cells)
    else:
        say(f"No tokens were issued in {store}.")


def _warn_without_organiser(store: Store) -> None:
    from sim.service import access

    if access.invited(store) and not access.has_organiser(store):
        warn("No organiser has a token. Get yours with: alea invite YOUR-NAME --organiser")
