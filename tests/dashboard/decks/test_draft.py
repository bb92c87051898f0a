"""A deck as the Deck page holds it: from a file, through edits, to a file or a link."""

import base64
import csv
import io
import itertools
import zlib

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.decks import findings
from dashboard.decks.draft import Draft, Line
from dashboard.decks.takeaway import file_stem
from sim.errors import AleaError
from sim.games.dice216.decks.cards import DeckError
from sim.games.dice216.decks.files import parse_deck, stand_in_deck
from sim.games.dice216.odds import prices
from tests.games.dice216.decks.test_files import CARDS, CLEAN, HEADER, PROBLEMS, REFUSED_FILES, SAME_DECK


def opened(content):
    return Draft.of_file(content.encode() if isinstance(content, str) else content, "test")


def test_each_way_to_save_a_deck_opens_as_the_clean_one():
    for way, content in SAME_DECK.items():
        checked = opened(content).checked
        assert tuple(card for _, card in checked.cards) == CARDS, way
        assert [problem.cause[:30] for _, problem in checked.problems] == [
            "it has too few cards (3) for a"
        ], way


def test_a_wrong_cell_is_kept_and_named_as_the_command_names_it():
    for row, column, cause in PROBLEMS:
        if not column:
            with pytest.raises(DeckError, match=cause):
                opened(CLEAN + row)
            continue
        draft = opened(CLEAN + row)
        for each in (draft, opened(draft.as_csv()), opened(draft.as_xlsx())):
            ((line, problem),) = each.checked.problems
            assert (line.row, problem.column, cause in problem.cause) == ("5", column, True), row
            assert (each.checked.deck, len(each.checked.cards)) == (None, 3)


def test_a_file_that_is_no_deck_is_refused():
    for content, cause in REFUSED_FILES.values():
        with pytest.raises(DeckError, match=cause):
            opened(content)


def test_a_row_keeps_its_number_when_others_go_and_come():
    draft = opened(f"Title\n\n{HEADER}pair,,,5,9\ntriple,,,x,1\n")
    edited = draft.with_rows([draft.lines[1]._asdict(), {"kind": None}, {"kind": "sum_is", "points": "4"}])
    assert [(line.row, problem.column) for line, problem in edited.checked.problems if line] == [
        ("5", "points"),
        ("new 2", "total"),
    ]
    assert edited.with_rows([edited.lines[1]._asdict(), {}]).lines[1].row == "new 3"


@settings(max_examples=25)
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=9) | st.text("'=\";,1a-", max_size=4))
def test_a_draft_comes_back_from_its_files_and_its_link(name):
    named, aside = (
        Line("2", name, "rolls", "1 1 2 / 3 3 6", "", "8", "4"),
        Line("3", "", "pair", "", "", "5", "0"),
    )
    draft = Draft("test", (named, aside))
    for content in (draft.as_csv(), draft.as_xlsx()):
        assert opened(content) == draft
        assert parse_deck(content, "test") == draft.checked.deck
    assert Draft.unpacked(draft.packed()) == draft


def test_text_stays_text_in_a_spreadsheet():
    draft = Draft("test", (Line("2", "=1+1", "=2+2", "1-2", "@A1", "8", "\x07"),))
    (_, cells) = openpyxl.load_workbook(io.BytesIO(draft.as_xlsx())).active.rows
    assert [cell.value for cell in cells] == ["=1+1", "=2+2", "1 2", "@A1", 8, "\ufffd"]
    assert [(cell.data_type, cell.number_format) for cell in cells[:4]] == [("s", "@")] * 4
    (_, row) = csv.reader(io.StringIO(draft.as_csv().decode()))
    assert row[:5] == ["'=1+1", "'=2+2", "1 2", "'@A1", "8"]


def test_a_damaged_link_is_refused():
    whole = Draft.of_deck(stand_in_deck()).packed()
    bomb, other = (base64.urlsafe_b64encode(zlib.compress(each)).decode() for each in (b" " * 10**7, b"[1]"))
    for text in ("", "1.", "1.é", whole[:-3], whole[:50], "2" + whole[1:], f"1.{bomb}", f"1.{other}"):
        with pytest.raises(AleaError, match="link is incomplete"):
            Draft.unpacked(text)


def test_the_odds_are_those_of_counting_every_roll_and_reroll():
    (price,) = prices([CARDS[1]])
    rolls = list(itertools.product(range(1, 7), repeat=3))

    def chance(kept):
        others = list(itertools.product(range(1, 7), repeat=3 - len(kept)))
        return sum(sum(kept) + sum(rest) == 7 for rest in others) / len(others)

    best = [max(chance(kept) for size in range(4) for kept in itertools.combinations(r, size)) for r in rolls]
    assert price == (15, pytest.approx(sum(best) / 216), None)


def headline(draft):
    return findings.verdict(draft.checked, findings.priced(draft.checked)).headline


def test_a_card_at_three_times_its_points_heads_the_page():
    draft = Draft.of_deck(stand_in_deck())
    assert headline(draft) == "Every card's points fit its odds"
    rows = [line._asdict() for line in draft.lines]
    rows[3] |= {"name": "Greedy", "points": "24"}
    assert headline(draft.with_rows(rows)) == "“Greedy” gives too many points for its odds"


@pytest.mark.parametrize(
    ("name", "stem"), [("My deck, v2.xlsx", "My-deck-v2"), ("../$(x);.csv", "x"), ("stand-in", "my-deck")]
)
def test_a_files_name_is_safe_in_a_command(name, stem):
    assert file_stem(Draft(name, ())) == stem
