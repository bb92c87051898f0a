"""A table as CSV: numbers as numbers, each estimate as three columns, and text that stays text."""

import re
from collections.abc import Sequence
from typing import Self

import polars as pl

from sim.reports.export import NOT_TEXT
from sim.reports.run import with_margin

Numbers = tuple[float | None, ...]  # a number alone, or with its low and its high bound

_N = r"([+-]?(?:0|[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14})(?:\.\d+)?)%?"
_WRITTEN = re.compile(rf"{_N}(?: ± {_N}| \((?:{_N} to {_N}|at least {_N}|at most {_N}|(no interval))\)%?)?")
_BLANK = ("", "-")


class Estimate(str):
    """An estimate in words, which keeps its unrounded numbers for the download."""

    numbers: Numbers

    @classmethod
    def of(
        cls, value: float | None, low: float | None, high: float | None, digits: int, scale: float
    ) -> Self:
        text = cls(with_margin(value, low, high, digits, scale))
        text.numbers = tuple(None if each is None else each * scale for each in (value, low, high))
        return text


def as_csv(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> bytes:
    """Only a column whose heading starts with `>` can hold numbers."""
    columns: dict[str, pl.Series] = {}
    for at, heading in enumerate(headings):
        for column in _columns(heading, [row[at] for row in rows]):
            name = _as_text([column.name])[0] or "What"
            while name in columns:
                name += "_"
            columns[name] = column
    text = pl.DataFrame(columns).write_csv(quote_style="non_numeric")
    # Excel takes a file for UTF-8 only with the mark, which some other readers stumble on.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _columns(heading: str, cells: list[str]) -> list[pl.Series]:
    name, found = heading.lstrip(">"), [_numbers(cell) for cell in cells]
    numbers = [each for each in found if each is not None]
    if not heading.startswith(">") or len(numbers) < len(cells):
        return [_as_text(cells).alias(name)]
    names = [name, f"{name} low", f"{name} high"][: max(map(len, numbers), default=1)]
    return [_series(title, [(*each, None, None)[at] for each in numbers]) for at, title in enumerate(names)]


def _series(name: str, values: list[float | None]) -> pl.Series:
    column = pl.Series(name, values, pl.Float64).fill_nan(None)
    return column.cast(pl.Int64) if (column % 1 == 0).all() else column.round_sig_figs(12)


def _as_text(cells: list[str]) -> pl.Series:
    return pl.Series([str(cell) or None for cell in cells], dtype=pl.String).str.replace(NOT_TEXT, "'$0")


def _numbers(cell: str) -> Numbers | None:
    """None where the cell is no number. An estimate that was put into other text is read back from it."""
    if isinstance(cell, Estimate):
        return cell.numbers
    if cell in _BLANK:
        return (None,)
    if not (found := _WRITTEN.fullmatch(cell)):
        return None
    value = float(found[1].replace(",", ""))
    margin, low, high, least, most = (
        float(each.replace(",", "")) if each else None for each in found.groups()[1:6]
    )
    if margin is not None:
        return value, value - margin, value + margin
    if found.lastindex == 1:
        return (value,)
    return value, least if low is None else low, most if high is None else high
