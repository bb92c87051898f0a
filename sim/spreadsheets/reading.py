"""Turns the bytes of a CSV or xlsx file into rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from sim.errors import BadFileError
from sim.spreadsheets.encodings import Decoded, decoded

MOST_BYTES, MOST_UNPACKED = 5_000_000, 10_000_000
MOST_COLUMNS = 100  # read from a workbook
DELIMITERS = ",;\t|"
SAVE_AGAIN = "save it from a spreadsheet as CSV or xlsx"

_UNREADABLE = f"it is damaged, or not an xlsx workbook; {SAVE_AGAIN}"
_END = "\uffff"  # not a character, so in no text


class SheetError(BadFileError):
    """The caller says which file it is, and what it should have held."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(f"row {row}: {cause}" if row else cause)
        self.cause, self.row = cause, row


class Sheet(NamedTuple):
    title: str  # empty for CSV
    rows: Iterator[list[Any]]  # read on demand, so that a huge file is refused early
    delimiter: str = ""
    encoding: str = ""  # of text that is not Unicode


def sheets(content: bytes, encoding: str | None = None) -> list[Sheet]:
    """A workbook's visible sheets, or a text split by each usual delimiter. The caller decides among them."""
    if not (found := text_of(content, encoding)):
        return _workbook_sheets(content)
    return [Sheet("", _text_rows(found.text, each), each, found.encoding) for each in DELIMITERS]


def text_of(content: bytes, encoding: str | None) -> Decoded | None:
    """None for a workbook, which needs no encoding."""
    if len(content) > MOST_BYTES:
        raise SheetError("the file is over 5 MB; save only the list")
    if content.startswith(b"PK\x03\x04"):
        return None
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise SheetError(f"it is an old or password-protected Excel file; {SAVE_AGAIN}")
    try:
        found = decoded(content, encoding)
    except UnicodeError as error:
        raise SheetError(f"{error}; name its encoding, or save it as CSV UTF-8 or as xlsx") from None
    return found._replace(text=found.text.lstrip("\ufeff").rstrip("\x00\x1a"))


def _text_rows(text: str, delimiter: str) -> Iterator[list[Any]]:
    # A quote that never closes swallows the rows below it, and with them this last line.
    lines = io.StringIO(re.sub("\r+\n?", "\n", text) + f"\n{_END}")
    try:
        for number, row in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1):
            if row and row[-1].endswith(f"\n{_END}"):
                raise SheetError("a quote is never closed; add or remove one", number)
            if row != [_END]:
                yield row
    except csv.Error as error:
        raise SheetError(f"it is not valid CSV ({error}); {SAVE_AGAIN}") from None


def _unpacked(content: bytes) -> io.BytesIO:
    """A copy without compression: no part grows past the size that it declares."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as plain:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED or len(parts) > 1000:
            raise SheetError("the workbook unpacks to over 10 MB; save only the list")
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("a compression that workbooks do not use")
            with archive.open(part) as stream:
                plain.writestr(part.filename, stream.read(part.file_size))
    return copy


def _workbook_sheets(content: bytes) -> list[Sheet]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            file = _unpacked(content)
            values = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            formulas = openpyxl.load_workbook(file, read_only=True, keep_links=False)
        return [
            Sheet(sheet.title, _sheet_rows(sheet, formulas[sheet.title]))
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        ]
    except SheetError:
        raise
    except Exception:  # the zip, XML and workbook readers each raise their own kinds
        raise SheetError(_UNREADABLE) from None


def _sheet_rows(values: Any, formulas: Any) -> Iterator[list[Any]]:
    values.reset_dimensions()  # some programs declare a wrong size
    formulas.reset_dimensions()
    try:
        for cells, written in zip(
            values.iter_rows(max_col=MOST_COLUMNS),
            formulas.iter_rows(max_col=MOST_COLUMNS, values_only=True),
            strict=True,
        ):
            # A formula that was never calculated must not pass for an empty cell.
            yield [
                formula if cell.value is None and cell.data_type == "n" else cell.value
                for cell, formula in zip(cells, written, strict=True)
            ]
    except Exception:
        raise SheetError(_UNREADABLE) from None
