"""The errors that a user can mend. Commands show them as one line, without a traceback."""

import difflib
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias


class Option(NamedTuple):
    """A field of a request, mentioned in a message. A command, Python and a page each spell it their way."""

    field: str
    value: object = None


Spelling: TypeAlias = Callable[[Option], str]
Part: TypeAlias = str | Option | Exception


def as_keyword(option: Option) -> str:
    return f"`{option.field}`" if option.value is None else f"`{option.field}={option.value!r}`"


def as_flag(option: Option) -> str:
    # These two flags are given once for each value.
    flag = "--" + {"rules": "rule", "locks": "lock"}.get(option.field, option.field).replace("_", "-")
    return flag if option.value is None else f"{flag} {option.value}"


class AleaError(Exception):
    """Something that you can mend. The message names the thing, the cause and the way out."""

    def __init__(self, *parts: Part) -> None:
        self._parts: list[str | Option] = []
        self._extend(*parts)

    def _extend(self, *parts: Part) -> None:
        for part in parts:
            if isinstance(part, AleaError):
                self._parts += part._parts
            else:
                self._parts.append(part if isinstance(part, Option) else str(part))
        self.args = (worded(self, as_keyword),)


class InvalidOptionError(AleaError):
    """An argument has a value that Alea cannot use, or two arguments contradict each other."""

    @property
    def field(self) -> str | None:
        """The first argument that the message names."""
        return next((part.field for part in self._parts if isinstance(part, Option)), None)


class UnknownNameError(AleaError):
    """There is no game, bot, rule or run of that name."""


class NameTakenError(AleaError):
    """The store already has a run or a sweep of that name."""


class BotLoadError(AleaError):
    """A bot's file cannot be read, imported or compiled."""


class BadFileError(AleaError):
    """A deck or a roster cannot be understood."""


class StoreError(AleaError):
    """The store cannot be used: it is damaged, too new, full, read-only, or held by another command."""


class WorkersError(AleaError):
    """Ray cannot be started or reached, or its workers keep dying."""


def worded(error: AleaError, spell: Spelling) -> str:
    """The message, with the options spelled as an edge spells them."""
    return "".join(spell(part) if isinstance(part, Option) else part for part in error._parts)


def with_advice(error: AleaError, advice: str) -> AleaError:
    """The same error, with one more sentence."""
    error._extend(" ", advice)
    return error


def unknown(what: str, name: str, known: Iterable[str]) -> UnknownNameError:
    """The error for a name that is not among `known`, with the nearest ones."""
    choices = sorted(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(name.lower(), by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    shown = ", ".join(choices[:12]) + (", ..." if len(choices) > 12 else "")
    if choices:
        hint += f" Choose from: {shown}."
    return UnknownNameError(f"Unknown {what} {name!r}.{hint}")
