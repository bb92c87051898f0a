"""While a report is written, `parts` and `links` draw on a sheet instead of in a browser."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.for_pages.common import Table

# From the root, a home folder or a drive: up to the closing quote where there is one, else up to a space.
_ROOT = r"(?:~?/[^\s/'\"]+/|[A-Za-z]:\\|\\\\\w)"
_PATH = re.compile(rf"(?<=['\"]){_ROOT}[^'\"]*|(?<![\w/<]){_ROOT}[^\s'\"]*")


class Choice(NamedTuple):
    label: str
    key: str
    names: Sequence[str]
    chosen: str


class Shortcut(NamedTuple):
    """A link to the view that has this choice."""

    label: str
    key: str
    name: str


@dataclass
class Sheet:
    """One view of one page."""

    wanted: Mapping[str, str]  # as a link would hold them
    folders: Sequence[str]  # of this machine; a space in their names would end a path too early
    blocks: list[str | Choice | Shortcut | Table] = field(default_factory=list)  # a text is markup

    @property
    def choices(self) -> list[Choice]:
        return [block for block in self.blocks if isinstance(block, Choice)]

    def choose(self, label: str, key: str, names: Sequence[str], default: str | None = None) -> str:
        chosen = self.wanted[key] if self.wanted.get(key) in names else default or names[0]
        self.blocks.append(Choice(label, key, names, chosen))
        return chosen

    def without_paths(self, text: str) -> str:
        for folder in self.folders:
            text = text.replace(folder, "/a/path")
        return _PATH.sub("(a path)", text)


_current: ContextVar[Sheet | None] = ContextVar("sheet", default=None)


def current() -> Sheet | None:
    return _current.get()


@contextlib.contextmanager
def drawing_on(sheet: Sheet) -> Iterator[Sheet]:
    token = _current.set(sheet)
    try:
        yield sheet
    finally:
        _current.reset(token)
