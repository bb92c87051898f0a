"""Draws plotly figures with `chart.js`. Streamlit's own element blanks a chart whenever its data change."""

import functools
from collections.abc import Callable
from html import escape
from importlib import resources
from pathlib import Path

import plotly
import streamlit as st
from plotly.graph_objects import Figure
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

PLOTLY_JS = Path(str(resources.files("plotly") / "package_data" / "plotly.min.js"))
CHART_JS = Path(__file__).with_name("chart.js").read_text(encoding="utf-8")
_ADDRESS = f"alea/plotly-{plotly.__version__}.js"
_HEIGHT = 450
_MOUNT = f"""
const loaded = new Promise(onload => {{
  document.head.append(Object.assign(document.createElement("script"), {{ src: "./{_ADDRESS}", onload }}));
}});
export default async function ({{ parentElement, data }}) {{
  await loaded;
  drawChart(parentElement.querySelector(".alea-chart"), data.figure);
}}
"""

plotly.io.templates.default = None  # `chart.js` has the look, and copying a template slows every figure


def draw(figure: Figure, key: str) -> None:
    _component()(key=key, data={"figure": _as_json(figure)}, height=_height(figure))


def as_html(figure: Figure) -> str:
    """For `report.js` to draw."""
    size = f"height:{_height(figure)}px"
    return f'<div class="alea-chart" style="{size}" data-figure="{escape(_as_json(figure))}"></div>'


def plotly_route() -> Route:
    def send(_: Request) -> FileResponse:
        # Compressing it would take longer than sending it to this machine's browser.
        headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "identity"}
        return FileResponse(PLOTLY_JS, headers=headers, media_type="text/javascript; charset=utf-8")

    return Route(f"/{_ADDRESS}", send)


@functools.cache
def _component() -> Callable[..., object]:
    box = '<div class="alea-chart"></div>'
    return st.components.v2.component("alea_chart", html=box, js=CHART_JS + _MOUNT, isolate_styles=False)


def _height(figure: Figure) -> int:
    return int(figure.layout.height or _HEIGHT)


def _as_json(figure: Figure) -> str:
    return str(figure.to_json(validate=False))
