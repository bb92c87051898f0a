"""Finds, in one of numba's long messages, the line of a designer's game that it could not compile."""

import contextlib
import re
from collections.abc import Iterator

from sim.game_errors import at_line, is_in_named_game

_PLACE = re.compile(r'File "(.+?)", line (\d+)|" at (.+?) \((\d+)\)')
_ALLOWED = "Rules can use only whole numbers, loops, the state and their own helper functions"
_CAUSES = {
    r"Unknown attribute '(\w+)' of type Record": "the state or the rules have no `{}`. Check its spelling, "
    "or declare it",
    r"Cannot resolve setattr: \(Record.*\)\.(\w+) =": "the state has no `{}`, or it cannot hold this value",
    r"name '(\w+)' is not defined": "`{}` is not defined",
    r"Untyped global name '(\w+)'": (
        "`{}` cannot be used in compiled code. If it is a list, make it a tuple. "
        "If it is a function of yours, mark it with @compilable"
    ),
    r"NRT required|reflected list": f"this needs new memory, as a list or a text does. {_ALLOWED}",
}


@contextlib.contextmanager
def refusals_told_by_line() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # numba raises errors of many classes
        text = str(error)
        for found in _PLACE.finditer(text):  # the innermost comes first
            file, line = found[1] or found[3], int(found[2] or found[4])
            if is_in_named_game(file):
                raise at_line(file, line, f"this cannot be compiled: {_cause(text)}") from None
        raise


def _cause(text: str) -> str:
    for pattern, words in _CAUSES.items():
        if found := re.search(pattern, text):
            return words.format(*found.groups())
    return f"numba does not support it. {_ALLOWED}"
