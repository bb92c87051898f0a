import csv
import datetime
import io
import pickle
import struct
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.errors import AleaError
from sim.games.dice216.decks import files
from sim.games.dice216.decks.cards import Deck, DeckError, HelpDeck, Objective
from sim.games.dice216.decks.files import deck_from_rows, parse_deck, parse_help_deck, read_deck
from sim.games.dice216.decks.saving import deck_csv, help_deck_csv
from tests.games.dice216.positions import GAME, card, deck, help_deck

HEADER = "kind,faces,total,points,copies\n"
CLEAN = HEADER + "contains,1 2,,8,1\nsum_is,,7,10,1\nrolls,1 1 2 / 3 3 6,,12,1\n"
CARDS = (
    card("contains", 1, 2, points=8),
    card("sum_is", total=7),
    card("rolls", 1, 1, 2, 3, 3, 6, points=12),
)
CELLS = [
    [int(cell) if cell.isdigit() else cell or None for cell in row]
    for row in csv.reader(CLEAN.split("\n")[:-1])
]


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parsed(content, **given):
    return parse_deck(content.encode() if isinstance(content, str) else content, "test", **given)


def refusal(content, **given):
    with pytest.raises(DeckError) as caught:
        parsed(content, **given)
    return caught.value


def with_column(name, cell):
    header, *rows = CLEAN.splitlines()
    return "\n".join([f"{header},{name}", *(f"{row},{cell}" for row in rows)])


SAME_DECK = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "Shift-JIS": with_column("メモ", "表").encode("cp932"),
    "semicolons": CLEAN.replace(",", ";").replace("1 2;", "1,2;").replace(";8;", ";8,0;"),
    "tabs": CLEAN.replace(",", "\t"),
    "title row": "My kind of deck, second draft\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "header repeated": CLEAN + HEADER,
    "columns reordered": "\n".join(",".join(row.split(",")[::-1]) for row in CLEAN.splitlines()),
    "notes column": with_column("notes", '"too easy, ""maybe""\nor not"'),
    "no copies column": CLEAN.replace(",copies", "").replace(",1\n", "\n"),
    "empty copies": CLEAN.replace(",1\n", ",\n"),
    "a card set aside": CLEAN + "pair,,,5,0\n",
    "a line of totals": CLEAN + "Total,,7,30,3\n",
    "other column names": CLEAN.replace(HEADER, " Type ,FACES,Sum,Pts,Qty\n"),
    "kind in words": CLEAN.replace("sum_is", "Sum Is"),
    **{
        f"faces {form}": CLEAN.replace(",1 2,", f",{form},") for form in ('"1,2"', "1-2", "12", "12.0", "1.2")
    },
    "rolls run together": CLEAN.replace("1 1 2 / 3 3 6", "112/336"),
    "points 8.0": CLEAN.replace(",8,", ",8.0,"),
    "points 1.0E+01": CLEAN.replace(",10,", ",1.0E+01,"),
    "full-width digits": CLEAN.translate({ord(digit): 0xFF10 + int(digit) for digit in "0123456789"}),
    "xlsx": workbook(CELLS),
    "xlsx with numbers for faces": workbook([CELLS[0], ["contains", 12, None, 8.0], *CELLS[2:]]),
    "xlsx below a title, on a later sheet": workbook(
        [["About"]], [["Deck"], [], *([None, *row] for row in CELLS)]
    ),
}


@pytest.mark.parametrize("content", SAME_DECK.values(), ids=SAME_DECK)
def test_each_way_to_save_a_deck_gives_the_clean_deck(content):
    assert parsed(content).objectives == CARDS


@pytest.mark.parametrize("name", ["Würfel", "Devil\u2019s"])
def test_names_survive_older_encodings(name):
    assert parsed(with_column("name", name).encode("cp1252")).objectives[0].label == name


@pytest.mark.parametrize("name", ["ぞろ目", "連番"])
def test_one_short_japanese_name_is_too_little_to_go_by_so_its_encoding_is_named(name):
    content = with_column("name", name).encode("cp932")
    assert parsed(content).encoding == "cp1252"
    assert parsed(content, encoding="cp932").objectives[0].label == name


POLISH = "name;kind;points;copies\nBliźnięta;pair;5;3\nŚcieżka;triple;8;2\n"


def test_the_rule_encoding_reads_a_deck_and_changes_nothing_that_a_run_stores(tmp_path):
    file = tmp_path / "deck.csv"
    file.write_text(POLISH, encoding="utf-8")
    unicode = GAME.options.parse({"deck": file})
    file.write_text(POLISH, encoding="cp1250")
    guessed, named = (
        GAME.options.parse({"deck": file, **more}) for more in ({}, {"Encoding": "Windows-1250"})
    )
    for stored in (type(named).model_dump_json, type(named).shown, type(named).changed, type(named).files):
        assert stored(named) == stored(unicode)
    assert "encoding" not in named.model_dump_json()
    advice = "If a name looks wrong, give the file's encoding as a rule, such as encoding=cp1250."
    assert [options.caveats()[1:] for options in (unicode, guessed, named)] == [
        [],
        [f"The deck deck.csv was read as Western European (cp1252) text: 'BliŸniêta', 'Œcie¿ka'. {advice}"],
        [f"The deck deck.csv was read as Central European (cp1250) text: 'Bliźnięta', 'Ścieżka'. {advice}"],
    ]
    with pytest.raises(DeckError, match="its text is not in the encoding utf-8; name its encoding"):
        GAME.options.parse({"deck": file, "encoding": "utf8"})
    with pytest.raises(AleaError, match="Unknown encoding 'polish'"):
        GAME.options.parse({"encoding": "polish"})


PROBLEMS = [
    *(
        (f"contains,{date},,8,1", "faces", "date")
        for date in ("2-Jan", "1/2/2026", "2026-01-02", "1月2日", "46024")
    ),
    ("contains,1/2/03,,8,1", "faces", "date"),
    ("tripple,,,8,1", "kind", "nearest is triple"),
    (",1 2,,8,1", "kind", "empty"),
    ("contains,1 7,,8,1", "faces", "no face 7"),
    ("contains,1,,8,1", "faces", "two or three"),
    ("contains,one two,,8,1", "faces", "not a list of faces"),
    ("pair,1,,8,1", "faces", "takes no faces"),
    ("rolls,1 1 / 2 3 3 6,,8,1", "faces", "three faces"),
    ("sum_with_face,6,7,8,1", "total", "no roll meets"),
    ("sum_is,,19,8,1", "total", "3 to 18"),
    ("sum_is,,,8,1", "total", "needs a total"),
    ("pair,,7,8,1", "total", "takes no total"),
    ("pair,,,,1", "points", "empty"),
    *((f"pair,,,{points},1", "points", "whole number") for points in ("8.5", "1.000", "1e999", "9" * 5000)),
    ("pair,,,N/A,1", "points", "'N/A' is not"),
    ("pair,,,1001,1", "points", "0 to 1,000"),
    ("pair,,,8,-1", "copies", "1 to 1,000"),
    ("pair,,,8,1000000000000", "copies", "over 1,000 cards"),
    ("contains,1,2,,8,1", "", "more cells than the header"),
    ('pair,,,8,"1\npair,,,8,1', "", "never closed"),
]


@pytest.mark.parametrize(("row", "column", "cause"), PROBLEMS, ids=[row[:30] for row, *_ in PROBLEMS])
def test_a_problem_is_named_by_row_column_and_cause(row, column, cause):
    (problem,) = refusal(CLEAN + row).problems
    assert (problem.row, problem.column) == (5, column)
    assert cause in problem.cause


def test_all_problems_are_named_at_once_by_the_spreadsheets_rows():
    error = refusal(f"Title\n\n{HEADER}contains,1 7,,x,1\n\nwhat,,,5,1\n", display=4)
    places = [(problem.row, problem.column) for problem in error.problems]
    assert places == [(4, "points"), (4, "faces"), (6, "kind"), (None, "")]
    assert "row 4, column faces: a die has no face 7" in str(error)
    assert "for a display of 4" in str(pickle.loads(pickle.dumps(error)))


def test_a_workbooks_dates_and_uncalculated_formulas_are_refused():
    error = refusal(workbook([CELLS[0], ["contains", datetime.date(2026, 1, 2), None, 8, "=1+1"]]))
    assert [(problem.row, problem.column) for problem in error.problems] == [(2, "faces"), (2, "copies")]


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", content)
    return file.getvalue()


BOMB = zipped(bytes(11_000_000))
REFUSED_FILES = {
    "empty": (b"", "no row names the columns"),
    "only a header": (HEADER, "no cards"),
    "no points": (CLEAN.replace("points", "worth"), "column points: the header has no such column"),
    "misspelt column": (CLEAN.replace("copies", "copeis"), "'copeis' instead"),
    "column twice": (with_column("Points", 3), "twice"),
    "1,001 cards": (HEADER + "pair,,,5,1\n" * 1001, "over 1,000 cards"),
    "endless problems": (HEADER + "what,,,5,x\n" * 100_000, "over 1,000 cards"),
    "endless empty rows": (CLEAN + "\n" * 4_000_000, "over 20,000 rows"),
    "over 5 MB": (CLEAN + " " * 5_000_000, "over 5 MB"),
    "zip bomb": (BOMB, "unpacks to over"),
    "zip bomb that lies": (BOMB.replace(struct.pack("<I", 11_000_000), struct.pack("<I", 9)), "damaged"),
    "another zip": (zipped(b"hello"), "not an xlsx"),
    "half a workbook": (workbook(CELLS)[:2000], "damaged"),
    "xls": (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
    "two decks": (workbook(CELLS, CELLS), "each hold a deck"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED_FILES.values(), ids=REFUSED_FILES)
def test_a_file_that_is_no_deck_is_refused_with_its_cause(content, cause):
    assert cause in str(refusal(content))


def test_a_card_may_be_called_total_and_a_thousand_may_have_a_space():
    (only,) = parsed("name,kind,points\nTotal,pair,1\xa0000\nTotal,,1000\n").objectives
    assert (only.name, only.points) == ("Total", 1000)


def test_1000_cards_are_allowed():
    assert len(parsed(HEADER + "pair,,,5,1\n" * 1000).cards) == 1000


@given(st.integers(0, len(CLEAN)), st.binary(max_size=4))
def test_any_damage_gives_a_deck_or_a_refusal(place, damage):
    try:
        cards = parsed(CLEAN.encode()[:place] + damage + CLEAN.encode()[place + 1 :]).cards
    except DeckError:
        return
    assert all(objective.rolls for objective in cards)


@pytest.mark.parametrize("name", ["missing.csv", ".", "a\0b"])
def test_a_path_that_is_no_file_is_refused(tmp_path, name):
    with pytest.raises(AleaError, match="no such file"):
        read_deck(tmp_path / name)


def test_the_deck_rule_reads_a_file_that_must_fill_the_display(tmp_path):
    (tmp_path / "mine.xlsx").write_bytes(workbook(CELLS))
    assert GAME.options.parse({"deck": tmp_path / "mine.xlsx", "display": 3}).deck.objectives == CARDS
    with pytest.raises(AleaError, match="for a display of 4"):
        GAME.options.parse({"deck": str(tmp_path / "mine.xlsx")})


def named(name):
    return deck(Objective(kind="pair", points=5, name=name), *CARDS)


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=20) | st.text("'=\";,1a -", max_size=5)
)
def test_a_deck_comes_back_from_its_csv_its_rows_and_its_json(name):
    original = named(name)
    assert parsed(deck_csv(original)) == original
    assert deck_from_rows(files.deck_rows(original), "test") == original
    assert Deck.model_validate_json(original.model_dump_json()) == original


@pytest.mark.parametrize("name", ["=1+1", "+1", "-A1", "@SUM(A1)", "1-2", "\uff1d1", "a;=1+1"])
def test_a_name_stays_text_in_a_spreadsheet(name):
    line = deck_csv(named(name)).decode("utf-8-sig").splitlines()[1]
    for delimiter in ",;":
        cells = next(csv.reader([line], delimiter=delimiter))
        assert cells[0].startswith(name if name[0].isalpha() else f"'{name}")


def test_an_editors_blanks_and_numbers_are_read():
    blank = dict.fromkeys(("kind", "faces", "total", "points", "name"), float("nan"))
    rows = [
        blank | {"kind": "contains", "faces": [1, 2], "points": 8.0},
        blank,
        {"kind": "Sum Is", "total": 7, "points": "10"},
    ]
    assert deck_from_rows(rows, "test").objectives == CARDS[:2]
    with pytest.raises(DeckError, match="row 4, column points"):
        deck_from_rows([*rows, {"kind": "pair", "points": True}], "test")


def test_a_deck_built_from_a_dict_is_checked_too():
    objectives = [
        {"kind": "what", "points": 1},
        {"kind": "pair"},
        CARDS[0].model_copy(update={"faces": (1, 9)}),
    ]
    with pytest.raises(DeckError) as caught:
        GAME.options.parse({"deck": {"name": "mine", "objectives": objectives}})
    assert [problem[:2] for problem in caught.value.problems] == [(1, "kind"), (2, "points"), (3, "faces")]
    with pytest.raises(DeckError, match="over 1,000 cards"):
        deck(card("pair", copies=1000), card("triple"))
    with pytest.raises(DeckError, match="control character"):
        named("\x1b[2J")


@pytest.mark.parametrize("copies", [(1,), (-1,) + (0,) * 12, (100,) * 13])
def test_a_help_deck_built_in_python_is_checked(copies):
    with pytest.raises(DeckError):
        HelpDeck(name="mine", copies=copies)


def test_one_workbook_may_hold_both_decks():
    book = workbook([["Kind", "Value"], ["Add", "+1"], ["add", 1], ["ADD", "\u22122"], ["Reroll All"]], CELLS)
    assert parse_help_deck(book, "test") == help_deck(("add", 1), ("add", 1), ("add", -2), ("reroll_all", 0))
    assert parsed(book).objectives == CARDS


def test_a_help_decks_problems_are_named_at_once():
    with pytest.raises(DeckError) as caught:
        parse_help_deck(b"kind,value,copies\nadd,3,1\nflip,1,1\nswap,,1\nset,6,-2\n", "test")
    assert [problem[:2] for problem in caught.value.problems] == [
        (2, "value"),
        (3, "value"),
        (4, "kind"),
        (5, "copies"),
    ]


def test_the_stand_ins_come_back_from_their_csv():
    objectives, helpers = files.stand_in_deck(), files.stand_in_help_deck()
    assert parse_deck(deck_csv(objectives), "stand-in") == objectives
    assert parse_help_deck(help_deck_csv(helpers), "stand-in") == helpers


def test_the_copies_that_a_run_keeps_have_always_had_these_bytes():
    assert deck_csv(deck(*CARDS)) == CLEAN.encode()
    assert deck_csv(
        deck(*(CARDS[1].model_copy(update={"name": name}) for name in ("true", "_é")), CARDS[0])
    ) == (
        '"name","kind","faces","total","points","copies"\n"true","sum_is","",7,10,1\n'
        '"\'_é","sum_is","",7,10,1\n"","contains","1 2","",8,1\n'
    ).encode("utf-8-sig")
    assert help_deck_csv(help_deck(("add", -2), ("reroll_all", 0))) == (
        b"kind,value,copies\nadd,-2,1\nreroll_all,,1\n"
    )
