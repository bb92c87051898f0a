import csv
import io

import polars as pl
import pytest

from dashboard import parts
from dashboard.downloads import as_csv


def read(headings, *rows):
    return pl.read_csv(io.BytesIO(as_csv(headings, rows)))


def test_an_estimate_is_three_columns_of_unrounded_numbers():
    shares = [{"value": 0.12345, "low": 0.1, "high": 0.15}, {"value": 0.5, "low": None, "high": 0.75}]
    saved = read([">Wins %"], *([parts.percent(share)] for share in shares))
    assert saved.columns == ["Wins %", "Wins % low", "Wins % high"]
    assert saved.rows() == [(12.345, 10, 15), (50, None, 75)]


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("1,234,567", (1234567,)),
        ("-2.5%", (-2.5,)),
        ("+3.0 ± 0.5%", (3, 2.5, 3.5)),
        ("0.1 (0.0 to 0.9)", (0.1, 0, 0.9)),
        ("1700 (at least 1650)", (1700, 1650, None)),
        ("12 (no interval)", (12, None, None)),
    ],
)
def test_numbers_that_were_written_out_are_read_back(cell, numbers):
    assert read([">A", "B"], [cell, "x"], ["-", "y"]).drop("B").rows() == [numbers, (None,) * len(numbers)]


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "2-3", "007", "TRUE", "mar1", "\t=1"])
def test_text_stays_text_in_a_cell_and_in_a_heading(text):
    saved = as_csv([text, ">Odd"], [[text, text]]).decode()
    assert list(csv.reader(io.StringIO(saved))) == [[f"'{text}", "Odd"], [f"'{text}"] * 2]


def test_quotes_accents_and_repeated_or_blank_headings_survive():
    saved = as_csv(["Bot", "Bot"], [['a;"b",\nc', "Zoë"]])
    assert saved == '\ufeff"Bot","Bot_"\n"a;""b"",\nc","Zoë"\n'.encode()
    assert as_csv(["", ">Elo"], []) == b'"What","Elo"\n'
