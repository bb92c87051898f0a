"""Turns an exception into a fault that points at the author's own line."""

import errno
import linecache
import os
import reprlib
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.declare import function_behind
from sim.engine.faults import Fault, FaultKind
from sim.players.confine.refusals import what_was_refused
from sim.players.inside.protocol import TRACEBACK_CHARACTERS

_SHOWN_FRAMES = 12
_MESSAGE_CHARACTERS = 400
_HINTS: dict[type[BaseException], str] = {
    ModuleNotFoundError: (
        "Install it (not in editable mode, and not through PYTHONPATH), or put it beside bot.py in a folder"
    ),
    FileNotFoundError: "A bot's data goes beside its bot.py, in a folder or zip",
    EOFError: "A bot cannot read from the keyboard",
}


class Blame:
    """The author's files are those in `folder`, and they are named from there."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._prefix = f"{folder}{os.sep}"

    def is_own(self, file: str) -> bool:
        return file.startswith(self._prefix)

    def shorten(self, text: str) -> str:
        return text.replace(self._prefix, "")

    def place_of(self, function: Callable[..., Any]) -> str:
        """Such as "careful.py:7 ", or nothing if the function is not the author's."""
        code = getattr(function_behind(function), "__code__", None)
        return f"{self.shorten(code.co_filename)}:{code.co_firstlineno} " if code else ""

    def fault(self, error: BaseException, with_traceback: bool = True) -> Fault:
        frames = [
            (frame.f_code.co_filename, line, frame.f_code.co_name)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self.is_own(frame.f_code.co_filename)
        ]
        if isinstance(error, SyntaxError) and self.is_own(str(error.filename)):
            frames.append((str(error.filename), error.lineno or 1, "<module>"))
        kind, cause = _kind_and_cause(error)
        place = f"{frames[-1][0]}:{frames[-1][1]} " if frames else ""
        message = self.shorten(place + cause)[:_MESSAGE_CHARACTERS]
        if kind == FaultKind.EXCEPTION and (
            hint := what_was_refused(error, self._folder) or _HINTS.get(type(error))
        ):
            message += f". {self.shorten(hint)}."
        if not (with_traceback and frames):
            return Fault(kind, message)
        text = f"Traceback (most recent call last):\n{self.stack(frames[-_SHOWN_FRAMES:])}{cause}\n"
        return Fault(kind, message, self.shorten(text)[:TRACEBACK_CHARACTERS])

    def stack(self, frames: list[tuple[str, int, str]]) -> str:
        return "".join(
            f'  File "{self.shorten(file)}", line {line}, in {name}\n'
            f"    {linecache.getline(file, line or 0).strip()[:200]}\n"
            for file, line, name in frames
        )


def shown(value: object) -> str:
    """A short form of whatever a bot returned, with its type where that is the trouble."""
    try:
        text = reprlib.repr(value)[:80]
    except Exception:
        text = "something"
    kind = type(value).__name__
    if " at 0x" in text or text.startswith("<"):  # an address would differ from run to run
        return f"something of type {kind}"
    return text if value is None or type(value) is int else f"{text} (a {kind})"


def _kind_and_cause(error: BaseException) -> tuple[FaultKind, str]:
    if isinstance(error, SystemExit):
        return FaultKind.EXIT, "called sys.exit()"
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return FaultKind.MEMORY_LIMIT, "asked for more memory than its limit"
    try:
        detail = str(error.msg if isinstance(error, SyntaxError) else error)[:TRACEBACK_CHARACTERS]
    except Exception:
        detail = ""
    return FaultKind.EXCEPTION, type(error).__name__ + (f": {detail}" if detail else "")
