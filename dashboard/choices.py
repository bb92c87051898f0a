"""What a viewer chooses: a run, and in a large field the bots to draw."""

import functools
import threading
from typing import Any

import polars as pl
import streamlit as st

from dashboard import links, parts, sheet, visit
from sim.for_pages.charts import bot_colours, of_run
from sim.for_pages.common import AleaError, Store
from sim.for_pages.results import (
    Manifest,
    Results,
    Revision,
    RunFolder,
    listed_run_names,
    manifest_changed_at,
)
from sim.for_pages.service import results_seen_by

_DRAWN_AT_FIRST = 10
_RUNS_KEPT = 12
_runs: dict[tuple[Store, str], tuple[Revision, Results]] = {}  # the last used comes last
_reading = threading.Lock()


def manifests(store: Store) -> dict[str, Manifest | None]:
    """Of every run, or None where it is damaged. Nothing else is read, so a large store opens quickly."""
    names = listed_run_names(store)
    return {name: _manifest(store, name, manifest_changed_at(store, name)) for name in names}


@functools.lru_cache(2048)
def _manifest(store: Store, name: str, changed_at: int | None) -> Manifest | None:
    try:
        return RunFolder(store, name).manifest
    except AleaError:
        return None


def newest_first(store: Store) -> list[str]:
    """A run without a sound manifest comes last."""
    ages = {name: -found.created.timestamp() if found else 0 for name, found in manifests(store).items()}
    return sorted(ages, key=ages.__getitem__)


def choose_run(names: list[str]) -> str:
    """It carries over from page to page."""
    links.restore("run", "run", names)
    chosen: str = st.selectbox("Run", names, key="run", label_visibility="collapsed", persist_state="session")
    links.record("run", [chosen])
    return chosen


def read_run(store: Store, name: str, revision: Revision | None = None) -> Results:
    """Read once for each revision, and shared by all viewers, each of whom gets what they may see."""
    return results_seen_by(visit.viewer(), _read(store, name, revision or RunFolder(store, name).revision()))


def read_folder(folder: RunFolder) -> Results:
    return read_run(folder.store, folder.name, folder.revision())


def _read(store: Store, name: str, revision: Revision) -> Results:
    with _reading:
        known, results = _runs.pop((store, name), (None, None))
        if results is None or known != revision:
            results = Results(RunFolder(store, name))
        _runs[store, name] = revision, results
        if len(_runs) > _RUNS_KEPT:
            del _runs[next(iter(_runs))]
        return results


def bot_link(run: str, name: str) -> str:
    return links.link_to("bot", run=run, bot=name)


def bot_cells(results: Results) -> dict[str, parts.Link]:
    """Each bot as a table's cell, which has its colour and leads to its page."""
    colours = bot_colours(results.names)
    return {bot: parts.Link(bot, bot_link(results.name, bot), colour=colours[bot]) for bot in results.names}


def bots_with_games(results: Results) -> list[dict[str, Any]]:
    """The leaderboard's rows, best first."""
    return results.leaderboard.filter(pl.col("games") > 0).to_dicts()


def choose_bots(results: Results) -> list[str]:
    """As many of `bots_with_games` as a chart can hold. The choice carries over from page to page."""
    names = [bot["bot"] for bot in bots_with_games(results)]
    if len(names) <= _DRAWN_AT_FIRST + 2:
        return names
    best = names[:_DRAWN_AT_FIRST]
    if sheet.current():
        parts.caption(f"The chart shows the best {len(best)} of the {len(names)} bots.")
        return best
    with parts.folded(f"The chart shows some of the {len(names)} bots. Choose which"):
        most = of_run.MOST_DRAWN
        chosen = links.choose_several(f"Up to {most} bots", "bots", names, best, most)
    return [name for name in names if name in chosen]
