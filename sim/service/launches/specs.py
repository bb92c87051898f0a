"""What the organiser can launch. No field of these ever names a file of the server's."""

import hashlib
import re
from datetime import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict, Field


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
