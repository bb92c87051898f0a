"""A report as a list of lines and tables. The terminal, `print` and notebooks only render it."""

import html
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from sim.players.text import harmless
from sim.reports.tables import Table

_LONGEST_TEXT = 1_000_000
_STYLES = {
    "plain": "",
    "headline": "font-weight:bold",
    "failure": "color:#d32f2f",
    "warning": "color:#b26a00",
    "note": "opacity:0.7",
}


class Line(NamedTuple):
    """One or more lines. The text may be a bot's own, so never show it as markup."""

    text: str = ""
    tone: Literal["plain", "headline", "failure", "warning", "note"] = "plain"


Block = Line | Table
T_contra = TypeVar("T_contra", contravariant=True)


class Report(Protocol[T_contra]):
    """A module of this package that words one kind of result."""

    def blocks(self, result: T_contra, /) -> Iterable[Block]: ...

    def warnings(self, result: T_contra, /) -> list[str]: ...

    def as_json(self, result: T_contra, /) -> dict[str, Any]: ...


def note_lines(texts: Iterable[str]) -> list[Line]:
    return [Line(text, "note") for text in texts]


def warning_lines(texts: Iterable[str]) -> list[Line]:
    return [Line(f"Warning: {text}", "warning") for text in texts]


def as_text(blocks: Iterable[Block]) -> str:
    texts = (_aligned(block) if isinstance(block, Table) else block.text for block in blocks)
    return harmless("\n".join(texts), _LONGEST_TEXT)


def _aligned(table: Table) -> str:
    (headings, rows), columns = table.as_text(), []
    for heading, *cells in zip(headings, *rows, strict=True):
        if any(cells):
            pad = str.rjust if heading.startswith(">") else str.ljust
            texts = [heading.lstrip(">"), *cells]
            columns.append([pad(text, max(map(len, texts))) for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def as_html(blocks: Iterable[Block]) -> str:
    """The classes keep a notebook from reading users' dollar signs as mathematics."""
    body = "".join(block.to_html() if isinstance(block, Table) else _line_html(block) for block in blocks)
    style = "<style>.alea .text { text-align: left; white-space: pre-wrap }</style>"
    return f'{style}<div class="alea tex2jax_ignore mathjax_ignore">{body}</div>'


def _line_html(line: Line) -> str:
    text = html.escape(harmless(line.text, _LONGEST_TEXT))
    return f'<div class="text" style="{_STYLES[line.tone]}">{text}</div>'
