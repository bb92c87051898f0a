"""`alea invite`."""

import csv
import json
import stat
from pathlib import Path

import pytest

from sim.service.access import VISITOR, Viewer, identify
from sim.service.settings import Settings
from sim.store import Store

ROSTER = (
    "First name;Last name;E-mail;ID;=Note\nAnn;Lee;1a@example.org;007;=1+1\nZoë;Ray;z@example.org;12;7b\n"
)


def holder(token):
    return identify(Settings(store=Store(Path("results").absolute())), token, True)


def rows(file):
    return list(csv.DictReader(Path(file).read_text(encoding="utf-8-sig").splitlines()))


def test_a_token_works_until_it_is_replaced_on_request_or_revoked(command):
    def issued(*words):
        return json.loads(command("invite", *words, "--json")[1])["issued"][0]["token"]

    status, output, errors = command("invite", "Ann Lee")
    first = output.split()[0]
    assert (status, holder(first), holder(None)) == (0, Viewer("author", "Ann Lee"), VISITOR)
    assert "alea invite YOUR-NAME --organiser" in errors
    status, _, errors = command("invite", "ann lee")
    assert (status, "--replace" in errors, holder(first).name) == (2, True, "Ann Lee")
    second = issued("ann lee", "--replace")
    assert (holder(first), holder(second).name) == (VISITOR, "Ann Lee")
    issued("Kim", "--organiser")
    assert holder(issued("Kim", "--replace")).is_organiser
    assert command("invite", "--revoke", "ANN LEE") == (0, "Revoked: Ann Lee. Their bots stay.\n", "")
    assert holder(second) == VISITOR
    listed = json.loads(command("invite", "--list", "--json")[1])["invited"]
    assert [(each["name"], each["role"], each["revoked"]) for each in listed] == [
        ("Ann Lee", "author", True),
        ("Kim", "organiser", False),
    ]


def test_a_roster_gives_a_private_mail_merge_and_a_grown_one_adds_only_its_newcomers(command):
    Path("class.csv").write_text(ROSTER, encoding="utf-8")
    assert command("invite", "--roster", "class.csv", "--out", "first.csv")[0] == 0
    ann, zoe = rows("first.csv")
    assert stat.S_IMODE(Path("first.csv").stat().st_mode) == 0o600
    assert list(ann) == ["author", "token", "First name", "Last name", "E-mail", "ID", "'=Note"]
    assert list(ann.values())[4:] == ["1a@example.org", "'007", "'=1+1"]
    assert list(zoe.values())[4:] == ["z@example.org", "12", "7b"]
    assert holder(zoe["token"]) == Viewer("author", "Zoë Ray")

    command("invite", "Zoë Ray", "--revoke")
    Path("class.csv").write_text(ROSTER + "Bob;Fox;b@example.org\n", encoding="utf-8")
    status, _, errors = command("invite", "--roster", "class.csv", "--out", "first.csv")
    assert (status, "exists" in errors, rows("first.csv")) == (2, True, [ann, zoe])
    report = json.loads(command("invite", "--roster", "class.csv", "--out", "second.csv", "--json")[1])
    (bob,) = rows("second.csv")
    assert (report["kept"], report["revoked"]) == (["Ann Lee"], ["Zoë Ray"])
    assert [holder(each["token"]).name for each in (ann, zoe, bob)] == ["Ann Lee", "", "Bob Fox"]
    assert "none was issued" in command("invite", "--roster", "class.csv", "--out", "third.csv")[1]
    assert not Path("third.csv").exists()

    command("invite", "--roster", "first.csv", "--replace", "--out", "third.csv")
    (again,) = rows("third.csv")
    assert again == ann | {"token": again["token"]}
    assert [holder(each["token"]).name for each in (ann, again, bob)] == ["", "Ann Lee", "Bob Fox"]
    command("invite", "--roster", "class.csv", "--revoke")
    assert holder(again["token"]) == holder(bob["token"]) == VISITOR


def test_a_roster_that_is_not_unicode_shows_its_names_and_takes_an_encoding(command):
    def invite(*words):
        _, output, errors = command("invite", "--roster", "class.csv", "--json", *words)
        return [each["name"] for each in json.loads(output)["issued"]], errors.splitlines()[1]

    Path("class.csv").write_text("Name\nPetr Novotný Čech\n", encoding="cp1250")
    advice = "If a name looks wrong, give the file's encoding, such as --encoding cp1250."
    assert invite() == (
        ["Petr Novotný Èech"],
        f"class.csv was read as Western European (cp1252) text: 'Petr Novotný Èech'. {advice}",
    )
    assert invite("--encoding", "cp1250") == (
        ["Petr Novotný Čech"],
        f"class.csv was read as Central European (cp1250) text: 'Petr Novotný Čech'. {advice}",
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "Give a NAME"),
        ("a/b", "NAME cannot be"),
        ("ann --list", "--list cannot be used with NAME"),
        ("ann --revoke", "No tokens were issued"),
        ("--roster good.txt --organiser", "cannot be used with --organiser"),
        ("ann --encoding cp1250", "--encoding is for a roster's file"),
        ("--roster good.txt --encoding czech", "Unknown encoding 'czech'"),
        ("--roster good.txt --encoding utf-32", "is not in the encoding utf-32"),
        ("--roster missing.txt", "Cannot read the roster"),
        ("--roster twice.txt --out tokens.csv", "rows 1 and 3"),
        ("--roster good.txt --out nowhere/tokens.csv", "no folder"),
        ("--roster good.txt --out tokens.xlsx", "End its name in .csv"),
        ("--roster good.txt --out tokens.csv --results good.txt/store", "Cannot write"),
    ],
)
def test_bad_input_issues_nothing(command, words, cause):
    Path("good.txt").write_text("Ann\nBob\n")
    Path("twice.txt").write_text("Ann\nBob\nann\n")
    status, output, errors = command("invite", *words.split())
    assert (status, output, cause in errors) == (2, "", True)
    assert sorted(path.name for path in Path().iterdir()) == ["good.txt", "twice.txt"]


def test_replacing_the_token_of_a_misspelt_name_warns_that_nothing_was_replaced(command):
    command("invite", "Chloé Martin")
    assert "No token was replaced" not in command("invite", "Chloé Martin", "--replace")[2]
    errors = command("invite", "Chloe Martin", "--replace")[2]
    assert "No token was replaced. Unknown name 'Chloe Martin'. Did you mean 'Chloé Martin'?" in errors
