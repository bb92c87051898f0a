"""What pages are made of. All text goes through here, escaped: Streamlit's own elements read Markdown."""

import base64
import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape

import streamlit as st
from plotly.graph_objects import Figure

from dashboard import drawing, sheet, visit
from dashboard.downloads import as_csv
from sim.for_pages.common import LONGEST_TEXT, Cell, Link, Table, Verdict, harmless, inline_html
from sim.for_pages.service import without_paths

_WARNINGS_ON_TOP = 3
_PAGE, _DRAWN, _SAVE = "open page", "parts drawn", "Download CSV"


def answer(said: Verdict | str) -> None:
    """What a page leads with. A verdict's detail and sample are set smaller."""
    html(f'<h1 class="alea-answer">{as_sentence(said)}</h1>')


def finding(said: Verdict | str) -> None:
    """What a section leads with."""
    html(f'<div class="alea-finding">{as_sentence(said)}</div>')


def as_sentence(said: Verdict | str) -> str:
    if isinstance(said, str):
        text = escaped(said)
    else:
        rest = f' <span class="alea-sample">{escaped(said.sample)}</span>' if said.sample else ""
        if said.detail:
            rest = f' <span class="alea-detail">{escaped(said.detail)}.{rest}</span>'
        text = f"{escaped(said.headline)}.{rest}"
    return text.replace(" ± ", "&nbsp;±&nbsp;")


def heading(text: str) -> None:
    html(f'<h2 class="alea-heading">{escaped(text)}</h2>')


def text(*pieces: str | Link) -> None:
    html(f'<p class="alea-text">{_inline(pieces)}</p>')


def quote(words: str) -> None:
    """A user's own words, with their line breaks."""
    html(f'<blockquote class="alea-quote">{escaped(words)}</blockquote>')


def caption(*pieces: str | Link) -> None:
    html(f'<p class="alea-caption">{_inline(pieces)}</p>')


def warning(text: str) -> None:
    html(f'<div class="alea-warning" role="alert">{escaped(text)}</div>')


def note(*pieces: str | Link) -> None:
    html(f'<div class="alea-note">{_inline(pieces)}</div>')


def code(text: str) -> None:
    html(f'<pre class="alea-code">{escaped(text)}</pre>')


def copyable(text: str) -> None:
    """Code of any length, with a button that copies it. It is not for a report."""
    st.code(_discreet(text), language=None, wrap_lines=True)


def failure(headline: str, error: Exception | str) -> None:
    answer(headline)
    warning(str(error))


def warnings(texts: Sequence[str]) -> None:
    """All but the first few are folded away."""
    for each in texts[:_WARNINGS_ON_TOP]:
        warning(each)
    if more := texts[_WARNINGS_ON_TOP:]:
        with folded(f"More warnings ({len(more)})"):
            for each in more:
                warning(each)


def bullets(items: Iterable[str], css_class: str) -> None:
    html(f'<ul class="{css_class}">{"".join(f"<li>{escaped(item)}</li>" for item in items)}</ul>')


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


@contextlib.contextmanager
def row(key: str) -> Iterator[None]:
    """What is drawn inside stands side by side."""
    if sheet.current():
        html(f'<div class="alea-row st-key-{escape(key)}">')
        yield
        html("</div>")
    else:
        with st.container(key=key, horizontal=True, vertical_alignment="center"):
            yield


def chart(figure: Figure | None, name: str = "") -> None:
    """A chart in a fragment needs a `name` to keep its identity, since the page is not numbered anew."""
    if figure is None:
        return
    if sheet.current():
        html(drawing.as_html(figure))
    else:
        drawing.draw(figure, key=f"alea-chart-{name or _next_number('chart')}")


def table(
    headings: Sequence[str], rows: Iterable[Sequence[Cell]], name: str = "", *, with_download: bool = True
) -> None:
    """See `Table`. Below it is its download, whose file is called after `name`, else after the page."""
    whole = Table(headings, list(rows))
    if paper := sheet.current():
        paper.blocks.append(whole)  # where its links lead is known only when all pages are drawn
    else:
        st.html(table_html(whole))
    if with_download:
        saved = [[_saved(cell) for cell in row] for row in whole.rows]  # while the viewer is known
        _offer(lambda: as_csv(Table(headings, saved)), name)


def table_html(whole: Table) -> str:
    return f'<div class="alea-table" tabindex="0">{whole.to_html(escaped)}</div>'


def _offer(csv: Callable[[], bytes], name: str) -> None:
    if sheet.current():
        address = f"data:text/csv;base64,{base64.b64encode(csv()).decode()}"
        file = f"{escape(name or 'table')}.csv"
        html(f'<a class="alea-download" download="{file}" href="{address}">{_SAVE}</a>')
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


def _inline(pieces: Iterable[str | Link]) -> str:
    """In a report, only tables have links."""
    return "".join(inline_html(str(piece) if sheet.current() else piece, escaped) for piece in pieces)


def _saved(cell: Cell) -> Cell:
    content = cell.name if isinstance(cell, Link) else cell
    return _safe(content) if isinstance(content, str) else content


def html(markup: str) -> None:
    """Any user's text in it must have been `escaped`."""
    if paper := sheet.current():
        paper.blocks.append(markup)
    else:
        st.html(markup)


def script(name: str, code: str) -> None:
    """Alea's own JavaScript. It may run again whenever the page is drawn."""
    with st.container(key=f"alea-script-{name}"):
        st.html(f"<script>{code}</script>", unsafe_allow_javascript=True)


def escaped(text: str) -> str:
    return escape(_safe(text))


def _safe(text: str) -> str:
    paper = sheet.current()
    return harmless(paper.without_paths(text) if paper else _discreet(text), LONGEST_TEXT)


def _discreet(text: str) -> str:
    """Only the organiser is shown the server's paths. Few texts have one, and asking who looks takes time."""
    cleared = without_paths(visit.settings().store, text)
    return text if cleared == text or visit.viewer().is_organiser else cleared
