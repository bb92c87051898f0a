"""One line on standard error that says how work of unknown length stands."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.text import Text

from sim.cli.output import warn
from sim.players.text import one_line

_LOG_SECONDS = 5.0


@contextlib.contextmanager
def status_line(first: str) -> Iterator[Callable[[str], None]]:
    """Gives `show(text)`. Without a terminal it logs a line now and then."""
    console, logged = Console(stderr=True), time.monotonic()

    def log(text: str) -> None:
        nonlocal logged
        if time.monotonic() > logged + _LOG_SECONDS:
            logged = time.monotonic()
            warn(text, style="")

    if console.is_terminal:
        with console.status(Text(first)) as status:
            yield lambda text: status.update(Text(one_line(text)))
    else:
        yield log
