"""The errors that a user can mend. Commands show them as one line, without a traceback."""

import difflib
from collections.abc import Iterable


class AleaError(Exception):
    """Bad input. The message names the thing, the cause and the way out."""


def unknown(what: str, name: str, known: Iterable[str]) -> AleaError:
    """The error for a name that is not among `known`, with the nearest ones."""
    choices = sorted(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    shown = ", ".join(choices[:12]) + (", ..." if len(choices) > 12 else "")
    return AleaError(f"Unknown {what} {name!r}.{hint}" + (f" Choose from: {shown}." if choices else ""))
