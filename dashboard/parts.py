"""What pages are made of. All text goes through here, escaped: Streamlit's own elements read Markdown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import streamlit as st
from plotly.graph_objects import Figure

from sim.players.text import harmless
from sim.tournament.report import with_margin

_LONGEST_TEXT, _LONGEST_UNFOLDED = 2000, 20


class Named(NamedTuple):
    """A table's cell with a dot of colour."""

    name: str
    colour: str


class Link(NamedTuple):
    """A table's cell that leads to another view."""

    name: str
    address: str  # from `links.link_to`


Cell = str | Named | Link


def estimate(row: Mapping[str, Any], name: str = "value", digits: int = 0, scale: float = 1) -> str:
    prefix = "" if name == "value" else f"{name}_"
    return with_margin(row[name], row[f"{prefix}low"], row[f"{prefix}high"], digits, scale)


def percent(row: Mapping[str, Any], name: str = "value") -> str:
    return estimate(row, name, 1, 100)


def answer(sentence: str) -> None:
    """The sentence that a page leads with. A closing bracket, which holds the sample, is set smaller."""
    parts = re.fullmatch(r"(.*) \(([^()]*)\)\.", sentence)
    text = (
        f'{_text(parts[1])}. <span class="alea-sample">{_text(parts[2])}</span>' if parts else _text(sentence)
    )
    unbroken = text.replace(" ± ", "&nbsp;±&nbsp;")
    st.html(f'<h1 class="alea-answer">{unbroken}</h1>')


def heading(text: str) -> None:
    st.html(f'<h2 class="alea-heading">{_text(text)}</h2>')


def caption(text: str) -> None:
    st.html(f'<p class="alea-caption">{_text(text)}</p>')


def warning(text: str) -> None:
    st.html(f'<div class="alea-warning" role="alert">{_text(text)}</div>')


def note(text: str) -> None:
    st.html(f'<div class="alea-note">{_text(text)}</div>')


def chart(figure: Figure) -> None:
    st.plotly_chart(figure, config={"displayModeBar": False})


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A heading that starts with `>` is aligned right. Columns with nothing in them are left out."""
    cells = list(rows)
    kinds = {
        column: "number" if title.startswith(">") else "text"
        for column, title in enumerate(headings)
        if any(row[column] for row in cells)
    }
    head = "".join(f'<th class="{kind}">{_text(headings[at].lstrip(">"))}</th>' for at, kind in kinds.items())
    body = "".join(f"<tr>{''.join(_cell(row[at], kind) for at, kind in kinds.items())}</tr>" for row in cells)
    content = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    st.html(f'<div class="alea-table" tabindex="0">{content}</div>')


def _cell(cell: Cell, kind: str) -> str:
    text = cell if isinstance(cell, str) else cell.name
    content = _text(text)
    if isinstance(cell, Named):
        content = f'<span class="alea-dot" style="background:{cell.colour}"></span>{content}'
    elif isinstance(cell, Link):
        content = f'<a href="{escape(cell.address)}" target="_self">{content}</a>'
    elif kind == "number":
        content = re.sub(r" [±(].*", r'<span class="alea-margin">\g<0></span>', content)
    return f'<td class="{kind}{" long" * (kind == "text" and len(text) > _LONGEST_UNFOLDED)}">{content}</td>'


def _text(text: str) -> str:
    return escape(harmless(text, _LONGEST_TEXT))
