"""The CSV files that an organiser takes away: tokens for a mail merge, and result sheets."""

import polars as pl

from sim.spreadsheets.writing import csv_bytes

# A spreadsheet leaves these as they are, and an apostrophe would end up in a letter or an address:
# what has one already, a whole number, a class such as 7b, an e-mail address, a time with its offset.
_HARMLESS = r"^(?:'.*|0|[1-9]\d{0,10}|\d+\p{L}|\d[\w.+-]*@[\w.-]+|\d{4}-\d\d-\d\dT[\d:]+[+-][\d:]+)$"


def csv_of(frame: pl.DataFrame) -> bytes:
    return csv_bytes(frame, harmless=_HARMLESS)
