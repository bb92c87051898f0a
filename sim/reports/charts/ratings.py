"""Ratings against the games played, and against thinking time."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from plotly.graph_objects import Figure

from sim.estimate import Estimate
from sim.phrases import number
from sim.reports.charts.base import (
    DOTTED,
    LOG_AXIS,
    finished,
    label_at_the_right,
    pale,
    plain,
    ticks,
    whiskers,
)

Bot = Mapping[str, Any]
_HEIGHT, _LABEL_GAP = 360, 0.052  # the gap is a share of the plot's height
_UNITS = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


def duration(seconds: float) -> str:
    size, unit = next((each for each in _UNITS if seconds >= each[0] * 0.995), _UNITS[-1])
    return f"{float(f'{seconds / size:.2g}'):g} {unit}"


def settling_chart(history: pl.DataFrame, colours: Mapping[str, str]) -> Figure:
    """A line and its band for each bot. `history` is as `Results.rating_history`, without open bounds."""
    bots = [own.to_dicts() for own in history.partition_by("bot")]
    lines = [_line(stages, colours[stages[0]["bot"]]) for stages in bots]
    bands = [_band(stages, colours[stages[0]["bot"]]) for stages in bots]
    played = history["played"].unique().sort().to_list()
    games = _log_axis("Games played", played[0], played[-1], pad=0.03)
    return _named_at_the_side(Figure(bands + lines), games, history, [stages[-1] for stages in bots], colours)


def thinking_chart(bots: pl.DataFrame, colours: Mapping[str, str]) -> Figure:
    """`bots` is as `by_thinking_time` gives it. An open bound has no whisker."""
    rows, frontier = bots.to_dicts(), bots.filter("is_frontier")
    seconds = bots["seconds_a_decision"].to_list()
    time = _log_axis("Thinking time for each decision", min(seconds) / 1.5, max(seconds) * 1.5)
    time["ticktext"] = [duration(value) for value in time["tickvals"]]
    steps = {
        "x": frontier["seconds_a_decision"].to_list(),
        "y": frontier["elo"].to_list(),
        "mode": "lines",
        "line": {**DOTTED, "shape": "hv"},
        "hoverinfo": "skip",
    }
    dots = [_timed_dot(bot, colours[bot["bot"]]) for bot in rows]
    return _named_at_the_side(Figure([steps, *dots]), time, bots, rows, colours)


def _log_axis(title: str, least: float, most: float, pad: float = 0) -> dict[str, Any]:
    low, high = math.log10(least) - pad, math.log10(most) + pad
    steps = (1,) if high - low > 2.2 else (1, 3) if high - low > 1.2 else (1, 2, 5)
    marks = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    return {**LOG_AXIS, "title": title, "range": [low, high], "tickvals": marks, "tickformat": "~s"}


def _named_at_the_side(
    figure: Figure,
    x_axis: dict[str, Any],
    drawn: pl.DataFrame,
    bots: Sequence[Bot],
    colours: Mapping[str, str],
) -> Figure:
    """Each name stands level with its rating, or as near as the others allow."""
    known = pl.concat([drawn["elo"], drawn["elo_low"], drawn["elo_high"]]).drop_nulls().to_list()
    pad = (max(known) - min(known)) * 0.07 or 10
    low, high = min(known) - pad, max(known) + pad
    bots, height = sorted(bots, key=lambda bot: bot["elo"]), max(_HEIGHT, 28 * len(bots))
    gap = _LABEL_GAP * (high - low) * _HEIGHT / height
    labels = zip(bots, ticks([bot["bot"] for bot in bots]), strict=True)
    names = [f'<span style="color:{colours[bot["bot"]]}">●</span> {label}' for bot, label in labels]
    label_at_the_right(figure, _spread([bot["elo"] for bot in bots], gap, low, high), names, [low, high])
    elo = {"title": "Elo", "range": [low, high], "tickformat": "d"}
    return finished(figure, height, xaxis=x_axis, yaxis=elo)


def _spread(rising: list[float], gap: float, low: float, high: float) -> list[float]:
    """Halfway between pushing crowded places up and pushing them down."""
    steps = gap * np.arange(len(rising))
    packed = np.array(rising) - steps
    places = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return list(places.clip(low + gap / 2, high - gap / 2 - steps[-1]) + steps)


def _hover(bot: Bot, more: str) -> str:
    elo = number(Estimate.of(bot, "elo"))
    return f"<b>{plain(bot['bot'])}</b><br>{elo} Elo<br>{more}"


def _line(stages: list[dict[str, Any]], colour: str) -> dict[str, Any]:
    return {
        "x": [stage["played"] for stage in stages],
        "y": [stage["elo"] for stage in stages],
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2},
        "marker": {"size": 5},
        "hovertext": [_hover(stage, f"after {stage['played']:,} games of the run") for stage in stages],
        "hoverinfo": "text",
    }


def _band(stages: list[dict[str, Any]], colour: str) -> dict[str, Any]:
    return {
        "x": [stage["played"] for stage in stages + stages[::-1]],
        "y": [stage["elo_high"] for stage in stages] + [stage["elo_low"] for stage in stages[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": pale(colour),
        "hoverinfo": "skip",
    }


def _timed_dot(bot: Bot, colour: str) -> dict[str, Any]:
    time = f"{duration(bot['seconds_a_decision'])}, over {bot['decisions']:,} decisions"
    return {
        "x": [bot["seconds_a_decision"]],
        "y": [bot["elo"]],
        "mode": "markers",
        "marker": {"color": colour, "size": 12},
        "error_y": whiskers([Estimate.of(bot, "elo")], colour),
        "hovertext": _hover(bot, time),
        "hoverinfo": "text",
    }
