"""Squares with a figure each: bots against bots, and the variants of a sweep."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl
from plotly.graph_objects import Figure

from sim.estimate import Estimate
from sim.phrases import Quantity, percent
from sim.reports.charts.base import finished, named_axis, plain, squares

Pair = dict[str, Any]
_LEAST_SCALE = 0.1  # else a gap of one point would get the colour of a rout


def heat_map(names: Sequence[str], pairs: pl.DataFrame) -> Figure:
    """`pairs` is as `Results.matchups` gives it."""
    return _map(names, pairs, lambda pair: 2 * pair["value"] - 1, lambda pair: f"{pair['value'] * 100:.0f}")


def surprise_map(names: Sequence[str], pairs: pl.DataFrame) -> Figure:
    """Each share less the predicted one. A gap that may be noise has no colour."""

    def gap(pair: Pair) -> float:
        return float(pair["value"] - pair["predicted"])

    def written(pair: Pair) -> str:
        digits = int(len(names) <= 7 and abs(gap(pair)) < 0.0995)
        return f"{gap(pair) * 100:+z.{digits}f}{'*' if pair['surprise'] else ''}"

    scale = max([_LEAST_SCALE, *(abs(gap(pair)) for pair in pairs.to_dicts() if pair["surprise"])])
    return _map(names, pairs, lambda pair: gap(pair) / scale * abs(pair["surprise"]), written)


def variant_map(cells: Sequence[tuple[Mapping[str, object], Quantity]], centre: float) -> Figure:
    """Each cell has a variant's values and its figure. The last thing varied runs across.

    A figure whose interval holds `centre` has no colour.
    """
    scale = max(abs(shown.estimate.value - centre) for _, shown in cells) or 1
    found = {}
    for values, shown in cells:
        *others, last = (f"{name}={value}" for name, value in values.items())
        shade = (shown.estimate.value - centre) / scale * shown.estimate.is_beyond(centre, centre)
        hover = f"<b>{plain(', '.join([*others, last]))}</b><br>{shown}<br>{shown.estimate.deals:,} deals"
        found[", ".join(others), last] = shade, "<br>".join(shown.value_and_interval()), hover
    down, across = (list(dict.fromkeys(names)) for names in zip(*found, strict=True))
    figure = Figure(squares([[found.get((row, column)) for column in across] for row in down]))
    return finished(
        figure,
        70 + 54 * len(down),
        xaxis=named_axis(across, tickfont_size=13, showgrid=False, side="top"),
        yaxis=named_axis(down, tickfont_size=13, showgrid=False, autorange="reversed"),
    )


def _map(
    names: Sequence[str], pairs: pl.DataFrame, shade: Callable[[Pair], float], text: Callable[[Pair], str]
) -> Figure:
    """A shade is from -1 to 1."""
    cells = {
        (pair["bot"], pair["rival"]): (shade(pair), text(pair), _described(pair)) for pair in pairs.to_dicts()
    }
    figure = Figure(squares([[cells.get((bot, rival)) for rival in names] for bot in names]))
    figure.update_traces(textfont_size=14 if len(names) <= 7 else None)
    axis = named_axis(names, tickfont_size=13, showgrid=False)
    across, down = {**axis, "side": "top", "title": "against"}, {**axis, "autorange": "reversed"}
    height = 90 + len(names) * (54 if len(names) <= 7 else 36)
    return finished(figure, height, plot_bgcolor="rgba(138,144,154,0.08)", xaxis=across, yaxis=down)


def _described(pair: Pair) -> str:
    share = percent(Estimate.of(pair))
    predicted = "" if pair["predicted"] is None else f"<br>Elo predicts {pair['predicted']:.1%}"
    return (
        f"<b>{plain(pair['bot'])}</b> against {plain(pair['rival'])}<br>"
        f"{share} of {pair['count']:,.0f} wins<br>{pair['deals']:,} deals{predicted}"
    )
