"""A table of typed cells. The terminal, the pages, the HTML report and notebooks only render it."""

import html
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sim.phrases import Quantity
from sim.players.text import harmless

LONGEST_TEXT, _LONGEST_UNFOLDED = 2000, 20


class Number(NamedTuple):
    """One that has no interval."""

    value: float
    digits: int
    is_signed: bool = False

    def __str__(self) -> str:
        return f"{self.value:{'+' if self.is_signed else ''}z,.{self.digits}f}"


class Link(NamedTuple):
    """A cell, or words in a text, that lead to another view."""

    name: str | int
    address: str  # if it is empty, the name stands alone
    file: str = ""  # where the address is to be saved instead, under this name
    colour: str = ""  # of a dot before the name

    def __str__(self) -> str:
        return str(self.name)


Cell = str | int | Number | Quantity | Link
Escape = Callable[[str], str]


def _escaped(text: str) -> str:
    return html.escape(harmless(text, LONGEST_TEXT))


class Table(NamedTuple):
    """A heading that starts with `>` is aligned right. The unit of a quantity belongs in its heading."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    name: str = ""  # of its file, when it is downloaded

    def as_text(self) -> tuple[Sequence[str], list[list[str]]]:
        return self.headings, [[_text(cell) for cell in row] for row in self.rows]

    def to_html(self, escaped: Escape = _escaped) -> str:
        """Columns with nothing in them are left out."""
        kinds = {
            at: "number" if heading.startswith(">") else "text"
            for at, heading in enumerate(self.headings)
            if any(row[at] != "" for row in self.rows)
        }
        head = "".join(
            f'<th class="{kinds[at]}">{escaped(self.headings[at].lstrip(">"))}</th>' for at in kinds
        )
        rows = ("".join(_cell_html(row[at], kinds[at], escaped) for at in kinds) for row in self.rows)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _text(cell: Cell) -> str:
    if isinstance(cell, int):
        return f"{cell:,}"
    return str(replace(cell, unit="") if isinstance(cell, Quantity) else cell)


def _cell_html(cell: Cell, kind: str, escaped: Escape) -> str:
    if kind == "text" and len(_text(cell)) > _LONGEST_UNFOLDED:
        kind = "text long"
    return f'<td class="{kind}">{inline_html(cell, escaped)}</td>'


def inline_html(cell: Cell, escaped: Escape) -> str:
    if isinstance(cell, Quantity):
        value, interval = replace(cell, unit="").value_and_interval()
        return f'{value}<span class="alea-margin"> {interval}</span>' if interval else value
    words = escaped(_text(cell))
    if isinstance(cell, Link) and cell.address:
        saved = f' download="{html.escape(cell.file)}"' if cell.file else ""
        words = f'<a href="{html.escape(cell.address)}" target="_self"{saved}>{words}</a>'
    if isinstance(cell, Link) and cell.colour:
        words = f'<span class="alea-dot" style="background:{html.escape(cell.colour)}"></span>{words}'
    return words
