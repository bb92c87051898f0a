"""Users' text stays text in every CSV file."""

import io

import polars as pl
import pytest

from sim.spreadsheets.writing import csv_bytes, write_csv


@pytest.mark.parametrize("kind", [pl.String, pl.Categorical, "enum"])
@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t=1", "007", "1-2", "TRUE", "mar1", "'a"])
def test_what_a_spreadsheet_would_change_gets_an_apostrophe_in_cells_and_headings(text, kind):
    frame = pl.DataFrame({text: pl.Series([text], dtype=pl.Enum([text]) if kind == "enum" else kind)})
    assert csv_bytes(frame).decode() == f'"\'{text}"\n' * 2


def test_words_are_quoted_and_numbers_are_not():
    frame = pl.DataFrame({"bot": ["a;=1", 'say "hi"', None], "elo": [-1.5, None, 2.0]})
    assert csv_bytes(frame) == b'"bot","elo"\n"a;=1",-1.5\n"say ""hi""",\n,2.0\n'


def test_only_text_that_is_called_harmless_is_left_alone():
    frame = pl.DataFrame({"class": ["7b", "7=b"]})
    assert csv_bytes(frame, harmless=r"^\d\w$") == b'"class"\n"7b"\n"\'7=b"\n'


@pytest.mark.parametrize(("name", "start"), [("Zoe", b'"bot"'), ("Zoë", b'\xef\xbb\xbf"bot"')])
def test_frames_are_streamed_as_one_table_that_is_marked_unless_it_is_ascii(name, start):
    frame, stream = pl.DataFrame({"bot": [name, "=1", "c"], "seat": [0, 1, 2]}), io.BytesIO()
    assert write_csv([frame.clear(), *frame.iter_slices(2)], stream, is_ascii=name.isascii()) == 3
    assert stream.getvalue() == csv_bytes(frame)
    assert stream.getvalue().startswith(start)
