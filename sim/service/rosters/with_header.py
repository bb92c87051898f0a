"""A roster whose header says where the names are."""

import unicodedata
from typing import NamedTuple

from sim.service.rosters import names
from sim.service.rosters.table import HEADER_WITHIN, Person, Roster, Row, Table
from sim.spreadsheets.cells import quoted, word
from sim.spreadsheets.reading import SheetError

_HEADINGS = {
    "author": "author",
    "name": "name names fullname studentname authorname participantname displayname sortablename lastfirst "
    "lastnamefirstname nom nombre nombrecompleto nome naam namn navn фио 氏名 名前 姓名 이름 성명",
    "first": "first firstname firstnames givenname givennames given forename forenames studentfirstname "
    "vorname prenom voornaam fornamn fornavn imie имя 名",
    "last": "last lastname surname familyname family studentlastname nachname familienname nomdefamille "
    "apellido apellidos cognome sobrenome achternaam efternamn nazwisko фамилия 姓",
    "person": "student students pupil participant participants member player team teamname authors "
    "schuler schulerin eleve alumno",
    "login": "username user login userid loginid nickname handle",
    "email": "email emails mail emailaddress studentemail emailadresse adresseemail courriel correo "
    "correoelectronico メール メールアドレス",
}
_BEST_FIRST = ("name", "person", "first", "last", "author", "login", "email")  # to take a name from
_SUMS = ("total", "totals", "grandtotal", "subtotal", "sum", "count", "average", "pointspossible")


def _key(cell: str) -> str:
    return word(unicodedata.normalize("NFKD", cell[:60]).translate(dict.fromkeys(range(0x300, 0x370))))


_ROLES = {_key(heading): role for role, headings in _HEADINGS.items() for heading in headings.split()}


class Header(NamedTuple):
    table: Table
    row: Row
    places: dict[str, int]  # of each role's first column

    @property
    def below(self) -> list[Row]:
        return [row for row in self.table.rows if row.number > self.row.number]

    @property
    def merit(self) -> tuple[int, int, int]:
        """Against a title that reads like a heading, and against the same row split at another delimiter."""
        overflowing = sum(len(row.cells) > len(self.row.cells) for row in self.below)
        return sum(1 if role == "person" else 2 for role in self.places), self.row.filled, -overflowing


def find_header(table: Table) -> Header | None:
    found = []
    for row, following in zip(table.rows[:HEADER_WITHIN], [*table.rows[1:], Row(0, [])], strict=False):
        places: dict[str, int] = {}
        for place, cell in enumerate(row.cells):
            # "Student" all down a column is a value, and "Name" twice a repeated header.
            is_value = row.filled > 1 and row.cells != following.cells and cell == following.at(place)
            if (role := _ROLES.get(_key(cell))) and not is_value:
                places.setdefault(role, place)
        is_person = places.keys() == {"person"} and any(above.filled > 1 for above in _above(table, row))
        if places and not is_person and not any(map(names.is_address, row.cells)):
            found.append(Header(table, row, places))
    return max(found, key=lambda header: header.merit[:2], default=None)


def _above(table: Table, row: Row) -> list[Row]:
    """The row right above, if it is as wide: a title seldom is."""
    near_top = table.rows[:HEADER_WITHIN]
    return [each for each in near_top if each.number == row.number - 1 and each.filled == row.filled]


def read_below(header: Header) -> Roster:
    places, width, people = _name_places(header), len(header.row.cells), []
    rows = [row for row in header.below if row.cells != header.row.cells and not _sums_up(row)]
    _check_last(rows)
    for row in rows:
        if header.table.delimiter == "," and len(row.cells) > width:
            cause = 'it has more cells than the header; put quotes around a cell such as "Lee, Ann"'
            raise SheetError(cause, row.number)
        name = _name_in(row, places)
        if name or any(letter.isalpha() for letter in "".join(row.cells)):  # not a mere running number
            people.append(Person(name, row))
    used = [quoted(header.row.cells[place]) for place in sorted(places.values())]
    notes = [f"The names were read from {' and '.join(used)}, below row {header.row.number}."]
    if (place := header.places.get("email")) is not None:
        lacking = [str(each.row.number) for each in people if not names.is_address(each.row.at(place))]
        if lacking:
            notes.append(f"Rows without an e-mail address: {', '.join(lacking)}.")
    return Roster(header.row.cells, people, notes)


def _name_places(header: Header) -> dict[str, int]:
    places = header.places
    choices = [{"first", "last"}, *({role} for role in _BEST_FIRST)]
    roles = {*next(choice for choice in choices if places.keys() >= choice), "author"}
    if "name" in roles:  # beside "Surname" or "Vorname", it is the other half
        roles |= {"first", "last"}
    # Addresses under the only known heading: the names are likely under one that is not known.
    if roles & places.keys() == {"email"} and any(
        " " in cell for row in header.below for cell in row.cells if not any(map(str.isdigit, cell))
    ):
        raise SheetError("no column has the heading Name; put it above the names", header.row.number)
    return {role: place for role, place in places.items() if role in roles}


def _name_in(row: Row, places: dict[str, int]) -> str:
    author, first, last, login = (
        names.typed(row.at(places.get(role))) for role in ("author", "first", "last", "login")
    )
    whole = names.whole_name(row.at(places.get("name", places.get("person"))))
    if author:
        return names.whole_name(author)
    if whole and f" {first or last} " in f" {whole} " and " " in whole:
        return whole
    if whole:
        return names.joined(first, whole) if first else names.joined(whole, last)
    name = names.joined(first, last).replace(",", "")
    return name or names.of_address(login or row.at(places.get("email")))


def _sums_up(row: Row) -> bool:
    label, *others = filter(None, row.cells)
    return word(label) in _SUMS and not any(cell[0].isalpha() for cell in others)


def _check_last(rows: list[Row]) -> None:
    if len(rows) > 1 and rows[-1].filled == 1 < min(row.filled for row in rows[:-1]):
        text = next(filter(None, rows[-1].cells))
        if not text.isdecimal() and (rows[-1].number > rows[-2].number + 1 or any(map(str.isdigit, text))):
            cause = f"{quoted(text)} may be a footnote; delete it, or fill in the row like the others"
            raise SheetError(cause, rows[-1].number)
