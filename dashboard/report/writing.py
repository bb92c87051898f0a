"""A run's pages as one HTML file that asks no host for anything."""

import itertools
import sys
import tempfile
from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlsplit

from dashboard import parts
from dashboard.drawing import CHART_JS, PLOTLY_JS
from dashboard.frame import LOGO, STYLE, about_run
from dashboard.page import RunPage, all_pages
from dashboard.sheet import Choice, Sheet, Shortcut, drawing_on
from sim.for_pages.common import Cell, Link, Table
from sim.for_pages.results import Results, run

_HERE = Path(__file__).parent
_LEFT_OUT = {"replay"}  # it plays a game again on demand
_MOST_VIEWS = 20  # of one page
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"

Views = dict[str, Sheet]  # of one page, by their ids; the first is the default


def as_html(results: Results) -> str:
    pages = [page for page in all_pages() if isinstance(page, RunPage) and page.path not in _LEFT_OUT]
    views = {page.path: _views(page, results) for page in pages if results.games_played}
    head, foot = (_written(_drawn(show, results, {}), {}, {}) for show in (_show_head, about_run.show_notes))
    shown = [page for page in pages if page.path in views]
    menu = "".join(f'<a href="#{page.path}">{escape(page.title)}</a>' for page in shown)
    sections = "".join(_section(page, views) for page in shown)
    name = parts.escaped(results.name)
    return f"""<!doctype html>
<meta charset="utf-8"><meta name="generator" content="Alea">
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{name} · Alea</title>
<link rel="icon" href="data:image/svg+xml,{quote(LOGO)}">
<style>{STYLE.read_text(encoding="utf-8")}{_read("report.css")}</style>
<nav>{LOGO}{menu}</nav>
<main>
<header><p class="run">{name}</p>{head}
<noscript><p class="alea-note">The charts and the choices need JavaScript.</p></noscript></header>
{sections}
<footer>{foot}</footer>
</main>
<script>{PLOTLY_JS.read_text(encoding="utf-8")}</script>
<script>{CHART_JS}{_read("report.js")}</script>
</html>
"""


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _show_head(results: Results) -> None:
    parts.caption(about_run.described(results))
    about_run.show_warnings(results)
    if not results.games_played:
        parts.answer(run.verdict(results))


def _drawn(show: Callable[[Results], None], results: Results, wanted: Mapping[str, str]) -> Sheet:
    folders = (results.folder.store, Path(sys.prefix), Path(tempfile.gettempdir()), Path.home())
    with drawing_on(Sheet(wanted, [str(folder) for folder in folders if " " in str(folder)])) as sheet:
        show(results)
    return sheet


def _chosen(sheet: Sheet) -> dict[str, str]:
    return {choice.key: choice.chosen for choice in sheet.choices}


def _views(page: RunPage, results: Results) -> Views:
    """The default view, then those that are one choice away from it, and so on."""
    views: Views = {}
    queue: list[dict[str, str]] = [{}]
    for wanted in queue:
        if len(views) == _MOST_VIEWS:
            break
        if wanted and _find(views, wanted):
            continue
        sheet = _drawn(page.show, results, wanted)
        if _chosen(sheet) in map(_chosen, views.values()):
            continue
        views[f"{page.path}-{len(views)}"] = sheet
        others = [(place, each.key, name) for each in sheet.choices for place, name in enumerate(each.names)]
        queue += [{**_chosen(sheet), key: name} for _, key, name in sorted(others)[: 2 * _MOST_VIEWS]]
    return views


def _find(views: Views, wanted: Mapping[str, str]) -> str | None:
    return next((name for name, sheet in views.items() if wanted.items() <= _chosen(sheet).items()), None)


def _section(page: RunPage, by_page: Mapping[str, Views]) -> str:
    views = by_page[page.path]
    drawn = "".join(
        f'<div class="view" id="{name}"{" hidden" if place else ""}>{_written(sheet, views, by_page)}</div>'
        for place, (name, sheet) in enumerate(views.items())
    )
    return f'<section id="{page.path}"><p class="page">{escape(page.title)}</p>{drawn}</section>\n'


def _written(sheet: Sheet, views: Views, by_page: Mapping[str, Views]) -> str:
    def markup(block: str | Choice | Shortcut | Table) -> str:
        if isinstance(block, Table):
            rows = [[_leading_inside(cell, by_page) for cell in row] for row in block.rows]
            with drawing_on(sheet):  # which takes paths out of the text
                return parts.table_html(block._replace(rows=rows))
        if isinstance(block, Shortcut):
            view = _find(views, {**_chosen(sheet), block.key: block.name})
            return f'<a class="alea-shortcut" href="#{view}">{parts.escaped(block.label)}</a>' if view else ""
        return _select(block, sheet, views) if isinstance(block, Choice) else block

    return "".join(map(markup, sheet.blocks))


def _select(choice: Choice, sheet: Sheet, views: Views) -> str:
    """Each option leads to the view that differs only in it, or says that the report lacks that view."""
    earlier = itertools.takewhile(lambda each: each is not choice, sheet.choices)
    kept = {each.key: each.chosen for each in earlier}
    label, options, offered = parts.escaped(choice.label), [], 0
    for name in choice.names:
        # A later choice may not exist in the other view. Then it cannot be kept.
        same = (
            view for view, other in views.items() if _agrees(other, _chosen(sheet), kept | {choice.key: name})
        )
        if view := next(same, None):
            offered += 1
            selected = " selected" if name == choice.chosen else ""
            options.append(f'<option value="{view}"{selected}>{parts.escaped(name)}</option>')
        elif len(choice.names) <= _MOST_VIEWS:
            options.append(f"<option disabled>{parts.escaped(name)} (not in this report)</option>")
    if offered < len(choice.names):
        label += f" ({offered} of {len(choice.names)} are in this report)"
    return f"<label>{label}<select>{''.join(options)}</select></label>"


def _agrees(other: Sheet, now: Mapping[str, str], wanted: Mapping[str, str]) -> bool:
    """Whether it has what is wanted, and no choice that the reader would find changed."""
    own = _chosen(other)
    return wanted.items() <= own.items() and all(
        own[key] == now[key] for key in (own.keys() & now.keys()) - wanted.keys()
    )


def _leading_inside(cell: Cell, by_page: Mapping[str, Views]) -> Cell:
    """A link to a view that the report lacks becomes its text."""
    if not isinstance(cell, Link):
        return cell
    address = urlsplit(cell.address)
    wanted = {key: name for key, name in parse_qsl(address.query) if key != "run"}
    view = _find(by_page.get(address.path.removeprefix("./"), {}), wanted)
    return cell._replace(address=f"#{view}" if view else "")
