"""Writes tables as CSV or xlsx. Users' text stays text: a spreadsheet runs none of it as a formula."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

import polars as pl
import polars.selectors as cs

# What a spreadsheet would read as a formula, a number, a truth value or a date.
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_NOT_TEXT = rf"(?i)^(?:[^\p{{L}}_]|(?:true|false|(?:{_MONTH})[a-z]*\d+)$)"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_csv(frames: Iterable[pl.DataFrame], stream: BinaryIO, *, is_ascii: bool) -> int:
    """Writes one frame at a time, under the headings of the first. Returns the number of rows."""
    stream.write(_mark(is_ascii))
    rows = 0
    for number, frame in enumerate(frames):
        if number == 0:
            stream.write(_lines(_headings(frame)))
        stream.write(_lines(frame))
        rows += len(frame)
    return rows


def csv_bytes(frame: pl.DataFrame, *, harmless: str | None = None, **dialect: Any) -> bytes:
    """Text that matches the pattern `harmless` gets no apostrophe. `dialect` is passed to polars."""
    content = _lines(_headings(frame), harmless, **dialect) + _lines(frame, harmless, **dialect)
    return _mark(content.isascii()) + content


def _mark(is_ascii: bool) -> bytes:
    """Excel takes a file for UTF-8 only if it has this mark, which some other readers cannot handle."""
    return b"" if is_ascii else "\ufeff".encode()


def _headings(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([frame.columns], orient="row")


def _lines(frame: pl.DataFrame, harmless: str | None = None, **dialect: Any) -> bytes:
    text = (cs.string(include_categorical=True) | cs.enum()).cast(pl.String)
    guarded = text.str.replace(_NOT_TEXT, "'$0")
    if harmless:
        guarded = pl.when(text.str.contains(harmless)).then(text).otherwise(guarded)
    # Without quotes, a spreadsheet that also splits at semicolons would find a formula after one.
    dialect.setdefault("quote_style", "non_numeric")
    nested = [_as_json(name) for name, dtype in frame.schema.items() if dtype.is_nested()]
    return frame.with_columns(guarded, *nested).write_csv(include_header=False, **dialect).encode()


def _as_json(column: str) -> pl.Expr:
    """It starts with a bracket, so a spreadsheet leaves it as text. polars encodes only structs."""
    wrapped = pl.struct(pl.col(column).alias("v")).struct.json_encode()
    return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").alias(column)


def xlsx_bytes(title: str, rows: Iterable[Sequence[str | int | None]]) -> bytes:
    """The first row is the header. Text stays text, also when it is typed over: no formula and no date."""
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "A2"
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column, None if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.value = _NOT_IN_XML.sub("\ufffd", value)
                cell.data_type, cell.number_format = "s", "@"
                size = sheet.column_dimensions[get_column_letter(column)]
                size.width = max(size.width, min(len(value) + 2, 40))
            if number == 1:
                cell.font = Font(bold=True)
    book.save(file)
    return file.getvalue()
