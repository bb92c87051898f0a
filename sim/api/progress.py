"""Shows in a Jupyter notebook how far a call is. Elsewhere, a call stays silent."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from html import escape

_SECONDS_APART = 0.25
Show = Callable[[int, int], None]  # how many are done, and how many there are


@contextlib.contextmanager
def progress_bar(title: str, unit: str = "games") -> Iterator[Show]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        yield lambda done, total: None
        return
    from IPython.display import display

    def bar(attributes: str, state: str) -> dict[str, str]:
        text = f"{title}: {state}"
        return {"text/plain": text, "text/html": f"<progress {attributes}></progress> {escape(text)}"}

    shown, next_update = display(bar("", "starting"), raw=True, display_id=True), 0.0

    def show(done: int, total: int) -> None:
        nonlocal next_update
        if time.monotonic() >= next_update:
            next_update = time.monotonic() + _SECONDS_APART
            shown.update(bar(f'value="{done}" max="{total}"', f"{done:,} of {total:,} {unit}"), raw=True)

    try:
        yield show
    finally:
        shown.update({"text/plain": "", "text/html": ""}, raw=True)
