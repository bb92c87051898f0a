"""The terminal: results on standard output, progress and warnings on standard error."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Table
from rich.text import Text

from sim.players.text import harmless, one_line
from sim.tournament.requests import WorkersRequest

if TYPE_CHECKING:
    from sim.tournament.runner import PlayContext

_LONGEST_TEXT = 1_000_000
_LOG_SECONDS = 5.0
_MOST_ROWS_TO_FOLD = 1000  # rich takes about a second for so many


def _console(*, errors: bool = False) -> Console:
    """Users' text is never read as markup, and a file or pipe gets lines that are not folded."""
    width = None if (sys.stderr if errors else sys.stdout).isatty() else 200
    return Console(stderr=errors, markup=False, emoji=False, highlight=False, width=width)


def say(text: str = "", style: str = "") -> None:
    _console().print(Text(harmless(text, _LONGEST_TEXT), style), soft_wrap=True)


def warn(text: str, style: str = "yellow") -> None:
    _console(errors=True).print(Text(harmless(text, _LONGEST_TEXT), style), soft_wrap=True)


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, indent=1, allow_nan=False, default=str))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A heading that starts with `>` is aligned right. Columns with nothing in them are left out."""
    cells = [[harmless(cell, 1000) for cell in row] for row in rows]
    used = [column for column in range(len(headings)) if any(row[column] for row in cells)]
    if len(cells) > _MOST_ROWS_TO_FOLD:
        _print_unfolded(headings, cells, used)
        return
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for heading in (headings[column] for column in used):
        is_number = heading.startswith(">")
        table.add_column(
            heading.lstrip(">"), justify="right" if is_number else "left", overflow="fold", no_wrap=is_number
        )
    for row in cells:
        table.add_row(*(Text(row[column]) for column in used))
    _console().print(table)


def _print_unfolded(headings: Sequence[str], cells: list[list[str]], used: list[int]) -> None:
    columns = []
    for column in used:
        texts = [headings[column].lstrip(">"), *(" ".join(row[column].split()) for row in cells)]
        width, pad = max(map(len, texts)), str.rjust if headings[column].startswith(">") else str.ljust
        columns.append([pad(text, width) for text in texts])
    print("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


def _occasional_log() -> Callable[[str], None]:
    """In place of a line that changes, where there is no terminal."""
    logged = time.monotonic()

    def log(text: str) -> None:
        nonlocal logged
        if time.monotonic() > logged + _LOG_SECONDS:
            logged = time.monotonic()
            warn(text, style="")

    return log


@contextlib.contextmanager
def status_line(first: str) -> Iterator[Callable[[str], None]]:
    """Gives `show(text)`, for work of unknown length."""
    console = _console(errors=True)
    if console.is_terminal:
        with console.status(Text(first)) as status:
            yield lambda text: status.update(Text(one_line(text)))
    else:
        yield _occasional_log()


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `show(games done, games in all)`."""
    console, log = _console(errors=True), _occasional_log()
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(20),
        TextColumn("{task.fields[state]}", markup=False),
    )
    samples: list[tuple[float, int]] = []
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None, state="starting")

        def show(done: int, total: int) -> None:
            now = time.monotonic()
            if not samples or done != samples[-1][1]:
                recent = [sample for sample in samples[:-1] if sample[0] > now - 30]
                samples[:] = [*recent, *samples[-1:], (now, done)]
            state = f"{done:,} of {total:,} games"
            if len(samples) > 1 and done > samples[0][1]:  # the count falls back when a worker dies
                rate = (done - samples[0][1]) / (samples[-1][0] - samples[0][0] + 1e-9)
                state += f", {rate:,.0f}/s, {timedelta(seconds=round((total - done) / rate))} left"
            bar.update(task, completed=done, total=total, state=state)
            if not console.is_terminal:
                log(f"{title}: {state}")

        yield show


@contextlib.contextmanager
def playing(title: str, where: WorkersRequest) -> Iterator["PlayContext"]:
    """Shows the progress and the warnings of what is played in it."""
    from sim.tournament.runner import PlayContext

    with progress_bar(title) as progress:
        yield PlayContext(where.workers, where.address, on_progress=progress, on_note=warn)
