"""Rosters as teachers have them."""

import io
import unicodedata

import openpyxl
import pytest

from sim.errors import AleaError
from sim.service.rosters.roster import parse_roster

NAMES = ["Ann Lee", "José García", "Nan O'Neil"]
CLEAN = "Name,Email\nAnn Lee,ann@example.org\nJosé García,jose@example.org\nNan O'Neil,nan@example.org\n"


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def names_in(content):
    return parse_roster(content if isinstance(content, bytes) else content.encode(), "class.csv").names


SAME_PEOPLE = {
    "clean": CLEAN,
    "Excel's UTF-8": CLEAN.replace("\n", "\r\n").replace(",", ";").encode("utf-8-sig"),
    "Excel's Western text": CLEAN.encode("cp1252"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "accents apart": unicodedata.normalize("NFD", CLEAN).replace("'", "\u2019").replace(" L", "\xa0 L"),
    "title, gaps and total": "Students\nSpring 2027,7b\n\n" + CLEAN.replace("\nJ", "\n,\nJ") + "Total,3\n",
    "two columns": "ID,SURNAME,First Name\n1,Lee,Ann\n2,García,José\n3,O'Neil,Nan\n4,,\n",
    "German": "Name;Vorname\nLee;Ann\nGarcía;José\nO'Neil;Nan\n",
    "French": "Prénom;Nom\nAnn;Lee\nJosé;García\nNan;O'Neil\n",
    "whole name and greeting": "Full name,First name\nAnn Lee,Ann\nJosé García,José\nNan O'Neil,Nan\n",
    "a gradebook": 'Student,ID\n  Points Possible,\n"Lee, Ann",1\n"García, José",2\n"O\'Neil, Nan",3\n',
    "roles": "Name,Role\nAnn Lee,Student\nJosé García,Student\nNan O'Neil,Student\n",
    "turned under a header": "Name\nLee, Ann\nGarcía, José\nO'Neil, Nan\n",
    "an author column": "Name,Author\nAnnabel (Ann) Lee,Ann Lee\nJosé García,\nNan O'Neil,\n",
    "a list": "\n".join(NAMES),
    "a hint for Excel": "\n".join(["sep=,", *NAMES]),
    "a numbered list": "1. Ann Lee\n\n2. José García\n\n3. Nan O'Neil\n",
    "a turned list": "Lee, Ann\nJosé García\nO'Neil, Nan\n",
    "a quoted turned list": '"Lee, Ann"\n"García, José"\n"O\'Neil, Nan"\n',
    "recipients": "Ann Lee <a@example.org>\nGarcía, José <j@example.org>\nNan O'Neil <n@example.org>",
    "no header": CLEAN.partition("\n")[2],
    "no header, two columns": "s1\tAnn\tLee\ns2\tJosé\tGarcía\ns3\tNan\tO'Neil\n",
    "a workbook": workbook(
        Notes=[["Bring dice"]], Class=[[], [None, "Name"], *([7, name] for name in NAMES)]
    ),
}


@pytest.mark.parametrize("form", SAME_PEOPLE)
def test_each_form_of_a_roster_gives_the_same_people(form):
    assert names_in(SAME_PEOPLE[form]) == NAMES


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("姓,名\n山田,太郎\nスミス,ジョー\n".encode("cp932"), ["山田 太郎", "スミス ジョー"]),
        ("\n".join(["Фамилия;Имя", "Петров;Иван"]), ["Иван Петров"]),
        ("Иван Петров".encode("cp1251"), ["Иван Петров"]),
        ("Na\nNone\nمحمد علي\n", ["Na", "None", "محمد علي"]),
        ("King, Martin, Jr.\nAl Ray, Sr.\n", ["Martin King Jr.", "Al Ray Sr."]),
        ("ann.lee@example.org\nbob@example.org\n", ["ann.lee", "bob"]),
        ("Team\nteam 1\nteam 2\n", ["team 1", "team 2"]),
    ],
)
def test_names_keep_their_script_and_their_order(content, names):
    assert names_in(content) == names


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('Name\nAnn Lee\nBob\n\n"lee, ann"\n', "rows 2 and 5 have the same name"),
        ("Name,Email\nAnn,a@example.org\n,b@example.org\n", "row 3: it has no name"),
        ("Name\n=1+1\nAnn/Bob\n", "2 problems:\n  row 2: a name cannot be '=1+1'"),
        ("Name,Email\nLee, Ann,a@example.org\n", "row 2: it has more cells than the header"),
        ('Name\n"Ann\nBob\n', "row 2: a quote is never closed"),
        ("Class 7b\nAnn\nBob\n", "row 1: 'Class 7b' may be a title"),
        ("Oppilas,Posti\nAnn,a@example.org\n", "row 1: 'Oppilas Posti' may be a title"),
        ("Oppilas,Email\nAnn Lee,a@example.org\n", "no column has the heading Name"),
        (CLEAN + "\nPrinted by the office\n", "row 6: 'Printed by the office' may be a footnote"),
        ("Ann Lee,Blue\nBob Ray,Red\n", "not clear which cells are the name"),
        ("Ann, Bob, Carol\n", "not clear which cells are the name"),
        ("Name\nŁukasz Żak\n".encode("cp1250"), "read as Western European (cp1252) text: '£ukasz"),
        (b"Ann\x07\x01\n", "does not look like text"),
        (workbook(A=[["Name"], ["Ann"]], B=[["Name"], ["Bob"]]), "the sheets 'A', 'B'"),
        (b"PK\x03\x04 cut short", "not an xlsx workbook"),
        (b"%PDF-1.7", "not a table"),
        ("Name\n\n", "it has no names"),
        ("", "it has no names"),
        ("".join(f"pupil {number}\n" for number in range(1001)), "over 1,000 names"),
        ("Ann\n" * 2_000_000, "over 5 MB"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_row(content, cause):
    with pytest.raises(AleaError, match=r"^Roster 'class\.csv'") as error:
        names_in(content)
    assert cause in str(error.value)


def test_the_columns_of_the_names_and_a_missing_address_are_told_of():
    assert parse_roster(CLEAN.replace("nan@example.org", "").encode(), "class.csv").notes == [
        "The names were read from 'Name', below row 1.",
        "Rows without an e-mail address: 4.",
    ]
