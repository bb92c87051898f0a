"""`alea contest`, short of a final."""

import json
import shlex
from pathlib import Path

import pytest

CREATE = "contest create Cup chip-trick --roster class.txt"


@pytest.fixture
def alea(command, monkeypatch):
    Path("class.txt").write_text("Ann Lee\nBob\n")
    monkeypatch.setenv("TZ", "America/New_York")
    return lambda line: command(*shlex.split(line))


@pytest.mark.parametrize(
    ("typed", "utc", "echo"),
    [
        ("2127-07-01 18:00 europe/berlin", "16:00", "18:00 Europe/Berlin (UTC+02:00)"),
        ("2127-07-01T18:00-03:30", "21:30", "18:00 UTC-03:30"),
        ("2127-07-01T18:00:00Z", "18:00", "18:00 UTC"),
        ("2127-7-1 9:00", "13:00", "09:00 America/New_York (UTC-04:00)"),
    ],
)
def test_a_deadline_is_echoed_with_its_zone(alea, typed, utc, echo):
    assert f"Deadline: Tue 2127-07-01 {echo}. " in alea(f"{CREATE} --deadline '{typed}'")[1]
    assert json.loads(alea("contest show cup --json")[1])["deadline"] == f"2127-07-01T{utc}:00Z"


def test_a_contest_is_extended_listed_and_closed_and_has_a_sheet_even_without_entries(alea):
    _, _, errors = alea(f"{CREATE} --deadline '2127-07-01 18:00 Asia/Tokyo' --players 4")
    assert "Ann Lee and Bob cannot enter without a token" in errors
    assert (
        "for everybody until Wed 2127-07-02 18:00 Asia/Tokyo"
        in alea("contest extend Cup --until 2127-07-02T18:00")[1]
    )
    seen = json.loads(alea("contest extend Cup --until 2127-07-03T18:00 --author 'ann lee' --json")[1])
    assert [line["extension"] for line in seen["authors"]] == ["2127-07-03T09:00:00Z", None]
    assert "2127-07-03 18:00:00" in alea("contest show Cup")[1]
    assert "4 players" in alea("contest list")[1]
    for line, cause in (
        (f"{CREATE.replace('Cup', 'CUP')} --deadline +1h", "already"),
        ("contest extend Cup --until +1h", "The new deadline is too early"),
        ("contest extend Cup --until 2128-01-01T00:00 --author Bib", "Did you mean 'Bob'?"),
        ("contest show Cap", "Did you mean 'Cup'?"),
        ("contest sheet Cup sheet.csv", "before the final is over"),
    ):
        status, _, errors = alea(line)
        assert (status, cause in errors) == (2, True)

    assert "Nobody entered" in alea("contest close Cup")[1]
    assert json.loads(alea("contest list --json")[1])["contests"][0]["state"] == "done"
    assert [alea(f"contest sheet Cup sheet.csv {flag}")[0] for flag in ("", "", "--force")] == [0, 2, 0]
    assert [row.rstrip(",") for row in Path("sheet.csv").read_text().splitlines()[1:]] == [
        '"Ann Lee","nothing"',
        '"Bob","nothing"',
    ]
    assert "has closed" in alea("contest extend Cup --until 2128-01-01T00:00")[2]


def test_people_are_added_until_the_contest_closes(alea):
    alea(f"{CREATE} --deadline +1h")
    assert (
        "Added Chloé Martin to Cup, which now has 3 authors."
        in alea("contest add cup 'Chloé  Martin' bob")[1]
    )
    assert "has Bob already" in alea("contest add Cup Bob")[1]
    Path("class.txt").write_text("Ann Lee\nOkoro, Ben\nBob\n")
    seen = json.loads(alea("contest add Cup --roster class.txt --json")[1])
    assert [line["author"] for line in seen["authors"]] == ["Ann Lee", "Ben Okoro", "Bob", "Chloé Martin"]
    for line, cause in (
        ("contest add Cup", "Say whom to add"),
        ("contest add Cup Dan --roster class.txt", "Say whom to add"),
        ("contest add Cup Dan a/b", "name"),
        ("contest again Cup", "no final yet"),
        ("contest show Cup --final 1", "No final has ended"),
        ("contest close Cup", ""),
        ("contest add Cup Dan", "has closed"),
        ("contest again Cup", "Nobody entered"),
        ("contest sheet Cup sheet.csv --final 0", "from 1 to 1"),
    ):
        status, _, errors = alea(line)
        assert (status, cause in errors) == (2 if cause else 0, True)
    assert json.loads(alea("contest show Cup --json")[1])["roster"] == 4


def test_the_roster_and_the_deck_each_take_their_encoding(alea):
    Path("class.txt").write_text("Ayşe Doğan\n", encoding="cp1254")
    Path("deck.csv").write_text("name,kind,points,copies\nBliźnięta,pair,5,4\n", encoding="cp1250")
    flags = "--deadline +1h --encoding cp1254 --rule deck=deck.csv --rule encoding=cp1250 --json"
    _, output, errors = alea(f"{CREATE.replace('chip-trick', '216')} {flags}")
    seen = json.loads(output)
    assert (seen["authors"][0]["author"], seen["rules"]) == ("Ayşe Doğan", {"deck": "deck.csv"})
    assert "class.txt was read as Turkish (cp1254) text: 'Ayşe Doğan'." in errors
    assert "deck.csv was read as Central European (cp1250) text: 'Bliźnięta'." in errors


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--deadline 2127-07-01", "a time of day"),
        ("--deadline '01/07/2127 18:00'", "Write it as"),
        ("--deadline '2127-02-30 18:00'", "out of range"),
        ("--deadline '2127-07-01 18:00 EST'", "unknown time zone 'EST'"),
        ("--deadline '2127-03-30 02:30 Europe/Berlin'", "twice or not at all"),
        ("--deadline '2020-01-01 18:00'", "has passed"),
        ("--deadline +1h --players 9", "9"),
        ("--deadline +1h --games 0", "--games cannot be"),
        ("--deadline +1h --rule nonsense=1", "Unknown rule"),
    ],
)
def test_bad_input_creates_nothing(alea, flags, cause):
    status, _, errors = alea(f"{CREATE} {flags}")
    assert (status, cause in errors, Path("results").exists()) == (2, True, False)
