import csv
import io

import polars as pl
import pytest

from dashboard.downloads import as_csv
from sim.estimate import Estimate
from sim.phrases import number, percent
from sim.reports.tables import Number, Table


def read(headings, *rows):
    return pl.read_csv(io.BytesIO(as_csv(Table(headings, rows))))


def test_an_estimate_is_three_columns_of_unrounded_numbers():
    shares = [{"value": 0.12345, "low": 0.1, "high": 0.15}, {"value": 0.5, "low": None, "high": 0.75}]
    saved = read([">Wins %"], *([percent(Estimate.of(share))] for share in shares))
    assert saved.columns == ["Wins %", "Wins % low", "Wins % high"]
    assert saved.rows() == [(12.345, 10, 15), (50, None, 75)]


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        (1234567, (1234567,)),
        (Number(-2.54, 1), (-2.54,)),
        (number(Estimate(0.1, 0, 0.9)), (0.1, 0, 0.9)),
        (number(Estimate(1700, 1650)), (1700, 1650, None)),
        (number(Estimate(12)), (12, None, None)),
    ],
)
def test_numbers_are_saved_as_numbers_beside_empty_cells(cell, numbers):
    assert read([">A", "B"], [cell, "x"], ["", "y"]).drop("B").rows() == [numbers, (None,) * len(numbers)]


def test_text_that_looks_like_an_estimate_is_not_read_as_one():
    assert read([">A"], ["12 ± 3"]).rows() == [("'12 ± 3",)]


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "2-3", "007", "TRUE", "mar1", "\t=1"])
def test_text_stays_text_in_a_cell_and_in_a_heading(text):
    saved = as_csv(Table([text, ">Odd"], [[text, text]])).decode()
    assert list(csv.reader(io.StringIO(saved))) == [[f"'{text}", "Odd"], [f"'{text}"] * 2]


def test_quotes_accents_and_repeated_or_blank_headings_survive():
    saved = as_csv(Table(["Bot", "Bot"], [['a;"b",\nc', "Zoë"]]))
    assert saved == '\ufeff"Bot","Bot_"\n"a;""b"",\nc","Zoë"\n'.encode()
    assert as_csv(Table(["", ">Elo"], [])) == b'"What","Elo"\n'
