"""How a request's options become a command's flags, and the flags that several commands share."""

from collections.abc import Callable
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from pydantic.fields import FieldInfo
from typer import Argument, Option

from sim import errors
from sim.errors import InvalidOptionError, as_flag
from sim.tournament.requests import PlayRequest, Request, WorkersRequest, entry_of, short_count, split_names
from sim.tournament.signatures import taking_options

_TYPES = {"integer": int, "number": float, "switch": bool}
_REPEATED = ("arguments", "list", "pairs")


def _flag(name: str, field: FieldInfo) -> Any:
    entry, placeholder = entry_of(field)
    if entry in ("argument", "arguments"):
        return Argument(metavar=placeholder, help=field.description)
    return Option(as_flag(errors.Option(name)), metavar=placeholder or None, help=field.description)


def _parameter(name: str, field: FieldInfo) -> Parameter:
    entry, default = entry_of(field)[0], Parameter.empty if field.is_required() else field.default
    kind: Any = list[str] if entry in _REPEATED else _TYPES.get(entry, str)
    annotation: Any = Annotated[kind | None if default is None else kind, _flag(name, field)]
    typed_default = short_count(field.default) if entry == "count" and default else default
    return Parameter(name, Parameter.KEYWORD_ONLY, default=typed_default, annotation=annotation)


def _value(name: str, field: FieldInfo, given: Any) -> Any:
    if entry_of(field)[0] == "pairs":
        return pairs(as_flag(errors.Option(name)), given)
    if name in ("bots", "against") and given:
        return [bot for text in given for bot in split_names(text)]
    return given


def _comes_later(parameter: Parameter) -> bool:
    """The help begins with what must be given, and with the bots."""
    return parameter.default is not Parameter.empty and parameter.name != "bots"


def from_requests(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command a flag for each option of the requests that it takes."""
    return taking_options(command, _parameter, _comes_later, _value)


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    """The NAME=VALUE pairs of a repeated flag."""
    found: dict[str, str] = {}
    for pair in given or []:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and value):
            raise InvalidOptionError(f"{flag} cannot be {pair!r}. Write it as NAME=VALUE, without spaces.")
        if found.setdefault(name, value) != value:
            raise InvalidOptionError(f"{flag} gives {name} twice, as {found[name]} and {value}. Keep one.")
    return found


def flag_for(request: type[Request], name: str) -> Any:
    """For a command that takes only one or two options of a request."""
    return _flag(name, request.model_fields[name])


Game = Annotated[str, flag_for(PlayRequest, "game")]
Players = Annotated[int | None, flag_for(PlayRequest, "players")]
Rules = Annotated[list[str] | None, flag_for(PlayRequest, "rules")]
Workers = Annotated[int | None, flag_for(WorkersRequest, "workers")]
Address = Annotated[str | None, flag_for(WorkersRequest, "address")]
RunName = Annotated[str, Argument(metavar="RUN", help="A name from `alea runs`.")]
Results = Annotated[Path | None, Option(metavar="DIR", help="The store. Default: ALEA_RESULTS or ./results.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
