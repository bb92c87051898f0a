"""What the doctor finds."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal[
    "confinement",
    "cache",
    "locks",
    "space",
    "permissions",
    "database",
    "index",
    "bot",
    "run",
    "sweep",
    "leftover",
]


class Problem(NamedTuple):
    kind: Kind
    path: Path | None
    message: str  # what is wrong and, unless it can be mended, what the user can do
    mend: Callable[[], object] | None = None
    remedy: str = ""  # what `mend` has done, once it has
    is_mended: bool = False
