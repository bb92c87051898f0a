"""What the organiser can launch. No field of these ever names a file of the server's."""

import hashlib
import re
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field

from sim.engine.game import Game


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Attachment(_Frozen):
    """A file as a rule's value, such as a deck. It travels as content, and a job records where it is kept."""

    name: str = Field(pattern=r"^[^/\\.,\s][^/\\,\s]*$")
    digest: str = Field(pattern="^[0-9a-f]{16}$")
    content: bytes = Field(default=b"", exclude=True, repr=False)

    @classmethod
    def of(cls, name: str, content: bytes) -> Self:
        """Its name is made safe in a shell, on any file system, and in a list with commas."""
        plain = re.sub(r"[^\w.-]+", "-", re.split(r"[/\\]", name)[-1])[-50:].strip(".-")
        return cls(name=plain or "deck", digest=digest_of(content), content=content)


Value = int | float | str | Attachment


class Launch(BaseModel):
    """A request as a page may make it. Its other fields are the options that `Request.labels` offers."""

    model_config = ConfigDict(frozen=True, extra="allow")

    kind: str
    game: str
    bots: tuple[str, ...] = ()  # from `plans.bot_choices`; none for the command's default
    rules: dict[str, Value] = {}
    vary: dict[str, tuple[Value, ...]] = {}
    lifts_mean_time: bool = False

    def attachments(self) -> list[Attachment]:
        values = [*self.rules.values(), *(value for values in self.vary.values() for value in values)]
        return [value for value in values if isinstance(value, Attachment)]


class Order(_Frozen):
    """A job's spec, as the queue stores it."""

    format: int = 1
    spec: Launch  # each bot with its version
    mean_time: float | None
    stored_as: str | None = None  # the name of its run or sweep
    created: datetime | None = None  # of that run or sweep; the first release did not note it


class Rule(NamedTuple):
    """One of a game's options, for a form."""

    name: str
    takes: Literal["number", "choice", "file"]
    default: Any  # as a user would type it
    choices: tuple[str, ...] = ()
    least: Any = None
    most: Any = None
    explanation: str | None = None


def rules_of(game: Game) -> dict[str, Rule]:
    """An option of any other type than these may read its text as a path, so it takes only a file."""
    defaults, found = game.options().shown(), {}
    for name, field in game.options.rule_fields().items():
        if (number := field.annotation) in (int, float) and number:
            least, most = (
                next((number(getattr(each, bound)) for each in field.metadata if hasattr(each, bound)), None)
                for bound in ("ge", "le")
            )
            found[name] = Rule(name, "number", number(defaults[name]), (), least, most, field.description)
        elif field.annotation is bool or get_origin(field.annotation) is Literal:
            choices = get_args(field.annotation) or (False, True)
            found[name] = Rule(
                name, "choice", str(defaults[name]), tuple(map(str, choices)), explanation=field.description
            )
        else:
            found[name] = Rule(name, "file", defaults[name])
    return found
