"""Small rosters and decks, in the encodings that spreadsheets save."""

import pytest

from sim.errors import InvalidOptionError
from sim.spreadsheets.encodings import LANGUAGES, checked_encoding, decoded, how_names_read

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
WESTERN = [
    "Jörg Bauer",
    "René",
    "Åsa Öberg",
    "Straße",
    "Nan O\u2019Neil",
    "Søren Ødegård",
    "João Conceição",
]
OTHERS = {
    "cp932": ["山田 太郎", "佐藤 花子", "スミス ジョー"],
    "cp1251": ["Иван Петров", "Анна Смирнова"],
    "gb18030": ["张伟", "王芳", "李秀英", "刘洋", "陈静"],
    "cp949": ["김민준", "이서연", "박지훈"],
}
FILES = {
    "a list": lambda names: "".join(f"{name}\n" for name in ["Name", *names]),
    "a roster": lambda names: "Name;Email\r\n" + "".join(f"{name};a@example.org\r\n" for name in names),
    "a deck": lambda names: "name,kind,points\n" + "".join(f"{name},pair,5\n" for name in names),
}


@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
class TestWithoutANamedEncoding:
    @pytest.mark.parametrize("encoding", UNICODE)
    def test_unicode_is_read_with_and_without_its_mark(self, file, encoding):
        for names in (["Ann"], ["Zoë"], WESTERN, *OTHERS.values()):
            assert decoded(file(names).encode(encoding), None) == (file(names), "")

    def test_these_western_names_are_read_together_and_alone(self, file):
        for names in (WESTERN, *([name] for name in WESTERN)):
            assert decoded(file(names).encode("cp1252"), None) == (file(names), "cp1252")

    @pytest.mark.parametrize("encoding", OTHERS)
    def test_other_scripts_are_read(self, file, encoding):
        text = file(OTHERS[encoding])
        assert decoded(text.encode(encoding), None) == (text, encoding)


@pytest.mark.parametrize(
    ("name", "encoding", "guess"),
    [
        ("Zoë Ray", "cp1252", "Cyrillic (cp1251)"),
        ("5 €", "cp1252", "Cyrillic (cp1251)"),
        ("Ünal", "cp1252", "Cyrillic (cp1251)"),
        ("表", "cp932", "Cyrillic (cp1251)"),
    ],
)
def test_one_short_name_can_mislead_and_then_the_note_shows_it_as_it_was_read(name, encoding, guess):
    content = FILES["a roster"]([name]).encode(encoding)
    text, found = decoded(content, None)
    misread = text.splitlines()[1].partition(";")[0]
    assert misread != name
    assert how_names_read(found, [misread]) == f"was read as {guess} text: {misread!r}"
    assert decoded(content, encoding).text == FILES["a roster"]([name])


def test_one_letter_at_the_end_of_a_long_file_counts():
    text = "Ann Lee\n" * 50_000 + "Zoë\n"
    assert decoded(text.encode(), None) == (text, "")


def test_a_named_encoding_is_used_and_bytes_that_are_not_in_it_are_refused():
    content = "Jiří Dvořák".encode("cp1250")
    assert decoded(content, "Windows-1250") == ("Jiří Dvořák", "cp1250")
    with pytest.raises(UnicodeError, match="its text is not in the encoding utf-8"):
        decoded(content, "UTF8")
    assert list(map(checked_encoding, LANGUAGES)) == list(LANGUAGES)


@pytest.mark.parametrize("name", ["czech", "", "hex", "rot13", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused_with_examples(name):
    with pytest.raises(InvalidOptionError, match=r"Unknown encoding .* such as utf-8"):
        decoded(b"Ann", name)


def test_the_note_shows_each_doubtful_letter_once_and_only_for_text_that_is_not_unicode():
    names = ["Ann", "José", "René", "Zoë"]
    assert how_names_read("cp1252", names) == "was read as Western European (cp1252) text: 'José', 'Zoë'"
    assert (how_names_read("", names), how_names_read("cp1252", ["Ann"])) == ("", "")
