"""The CSV files that an organiser takes away: tokens for a mail merge, and result sheets."""

import os
from pathlib import Path

import polars as pl

from sim.errors import AleaError
from sim.reports.export import NOT_TEXT
from sim.store import Store, files

# A spreadsheet leaves these as they are, and an apostrophe would end up in a letter or an address:
# what has one already, a whole number, a class such as 7b, an e-mail address, a time with its offset.
_SAFE = r"^(?:'.*|0|[1-9]\d{0,10}|\d+\p{L}|\d[\w.+-]*@[\w.-]+|\d{4}-\d\d-\d\dT[\d:]+[+-][\d:]+)$"


def csv_of(frame: pl.DataFrame) -> bytes:
    """Text stays text in a spreadsheet, the headings too."""

    def guarded(text: pl.Expr) -> pl.Expr:
        return pl.when(text.str.contains(_SAFE)).then(text).otherwise(text.str.replace(NOT_TEXT, "'$0"))

    headings = pl.DataFrame([frame.columns], orient="row")
    text = "".join(
        part.with_columns(guarded(pl.col(pl.String))).write_csv(
            include_header=False, quote_style="non_numeric"
        )
        for part in (headings, frame)
    )
    # Excel takes a file for UTF-8 only with the mark, which some other readers stumble on.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def check_target(file: Path, store: Store, if_taken: str | None) -> None:
    """`if_taken` is the way out where the file exists; None lets it be replaced."""
    if file.suffix.lower() != ".csv":
        raise AleaError(f"{file} would be a CSV file. End its name in .csv.")
    files.check_target(file, store)
    if if_taken and os.path.lexists(file):
        raise AleaError(f"{file} exists. {if_taken}")
