"""What pages are made of. All text goes through here, escaped: Streamlit's own elements read Markdown."""

import base64
import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import streamlit as st
from plotly.graph_objects import Figure

from dashboard import drawing, sheet, visit
from dashboard.downloads import Estimate, as_csv
from sim.players.text import harmless
from sim.service.visibility import without_paths

_LONGEST_TEXT, _LONGEST_UNFOLDED = 2000, 20
_PAGE, _DRAWN, _SAVE = "open page", "parts drawn", "Download CSV"


class Named(NamedTuple):
    """A table's cell with a dot of colour."""

    name: str
    colour: str
    address: str = ""  # where it leads, if anywhere


class Link(NamedTuple):
    """A table's cell, or words in a text, that lead to another view."""

    name: str
    address: str  # from `links.link_to`
    file: str = ""  # where the address is to be saved instead, under this name


Cell = str | Named | Link


def estimate(row: Mapping[str, Any], name: str = "value", digits: int = 0, scale: float = 1) -> str:
    prefix = "" if name == "value" else f"{name}_"
    return Estimate.of(row[name], row[f"{prefix}low"], row[f"{prefix}high"], digits, scale)


def percent(row: Mapping[str, Any], name: str = "value") -> str:
    return estimate(row, name, 1, 100)


def answer(sentence: str) -> None:
    """The sentence that a page leads with. A closing bracket, which holds the sample, is set smaller."""
    parts = re.fullmatch(r"(.*) \(([^()]*)\)\.", sentence)
    text = (
        f'{escaped(parts[1])}. <span class="alea-sample">{escaped(parts[2])}</span>'
        if parts
        else escaped(sentence)
    )
    unbroken = text.replace(" ± ", "&nbsp;±&nbsp;")
    html(f'<h1 class="alea-answer">{unbroken}</h1>')


def heading(text: str) -> None:
    html(f'<h2 class="alea-heading">{escaped(text)}</h2>')


def text(*pieces: str | Link) -> None:
    html(f'<p class="alea-text">{"".join(map(_inline, pieces))}</p>')


def quote(words: str) -> None:
    """A user's own words, with their line breaks."""
    html(f'<blockquote class="alea-quote">{escaped(words)}</blockquote>')


def caption(*pieces: str | Link) -> None:
    html(f'<p class="alea-caption">{"".join(map(_inline, pieces))}</p>')


def warning(text: str) -> None:
    html(f'<div class="alea-warning" role="alert">{escaped(text)}</div>')


def note(*pieces: str | Link) -> None:
    html(f'<div class="alea-note">{"".join(map(_inline, pieces))}</div>')


def code(text: str) -> None:
    html(f'<pre class="alea-code">{escaped(text)}</pre>')


def copyable(text: str) -> None:
    """Code of any length, with a button that copies it. It is not for a report."""
    st.code(_discreet(text), language=None, wrap_lines=True)


@contextlib.contextmanager
def folded(label: str) -> Iterator[None]:
    """What is drawn inside shows on a click. The label is read as Markdown: give it no user's text."""
    if sheet.current():
        html(f"<details><summary>{escaped(label)}</summary>")
        yield
        html("</details>")
    else:
        with st.expander(label):
            yield


def chart(figure: Figure) -> None:
    if sheet.current():
        html(drawing.as_html(figure))
    else:
        drawing.draw(figure, key=f"alea-chart-{_next_number('chart')}")


def table(
    headings: Sequence[str], rows: Iterable[Sequence[Cell]], name: str = "", *, with_download: bool = True
) -> None:
    """A heading that starts with `>` is aligned right. Columns with nothing in them are left out.

    Below it is its download, whose file is called after `name`, else after the page.
    """
    cells = list(rows)
    kinds = {
        column: "number" if title.startswith(">") else "text"
        for column, title in enumerate(headings)
        if any(row[column] for row in cells)
    }
    head = "".join(f'<th class="{kinds[at]}">{escaped(headings[at].lstrip(">"))}</th>' for at in kinds)
    body = "".join(f"<tr>{''.join(_cell(row[at], kind) for at, kind in kinds.items())}</tr>" for row in cells)
    content = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    html(f'<div class="alea-table" tabindex="0">{content}</div>')
    if with_download:
        written = [[_written(cell) for cell in row] for row in cells]  # now, while the viewer is known
        _offer(lambda: as_csv(headings, written), name)


def _offer(csv: Callable[[], bytes], name: str) -> None:
    if sheet.current():
        address = f"data:text/csv;base64,{base64.b64encode(csv()).decode()}"
        html(
            f'<a class="alea-download" download="{escape(name or "table")}.csv" href="{address}">{_SAVE}</a>'
        )
        return
    number = _next_number("table")
    file, key = f"{name or f'{open_page()}-{number}'}.csv", f"alea-download-{number}"
    st.download_button(_SAVE, csv, file, "text/csv", key=key, on_click="ignore", type="tertiary")


def begin_page(path: str) -> None:
    """Charts and tables are numbered from here, so that each keeps its identity when it is drawn again."""
    st.session_state.update({_PAGE: path, _DRAWN: Counter()})


def open_page() -> str:
    return str(st.session_state.get(_PAGE, "page"))


def _next_number(kind: str) -> int:
    drawn: Counter[str] = st.session_state.setdefault(_DRAWN, Counter())
    drawn[kind] += 1
    return drawn[kind]


def _cell(cell: Cell, kind: str) -> str:
    text = cell if isinstance(cell, str) else cell.name
    content = _inline(cell)
    if isinstance(cell, str) and kind == "number":
        content = re.sub(r" [±(].*", r'<span class="alea-margin">\g<0></span>', content)
    if isinstance(cell, Named):
        content = f'<span class="alea-dot" style="background:{cell.colour}"></span>{content}'
    return f'<td class="{kind}{" long" * (kind == "text" and len(text) > _LONGEST_UNFOLDED)}">{content}</td>'


def _inline(cell: Cell) -> str:
    if isinstance(cell, str):
        return escaped(cell)
    saved = f' download="{escape(cell.file)}"' if isinstance(cell, Link) and cell.file else ""
    words = escaped(cell.name)
    return f'<a href="{escape(cell.address)}" target="_self"{saved}>{words}</a>' if cell.address else words


def _written(cell: Cell) -> str:
    return cell if isinstance(cell, Estimate) else _safe(cell if isinstance(cell, str) else cell.name)


def html(markup: str) -> None:
    """Any user's text in it must have been `escaped`."""
    if paper := sheet.current():
        paper.blocks.append(markup)
    else:
        st.html(markup)


def escaped(text: str) -> str:
    return escape(_safe(text))


def _safe(text: str) -> str:
    paper = sheet.current()
    return harmless(paper.without_paths(text) if paper else _discreet(text), _LONGEST_TEXT)


def _discreet(text: str) -> str:
    """Only the organiser is shown the server's paths. Few texts have one, and asking who looks takes time."""
    cleared = without_paths(visit.settings().store, text)
    return text if cleared == text or visit.viewer().is_organiser else cleared
