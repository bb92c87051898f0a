"""What a viewer chooses: a run, and in a large field the bots to draw."""

from pathlib import Path
from typing import Any

import polars as pl
import streamlit as st

from dashboard import parts
from sim.errors import AleaError, unknown
from sim.store.runs import RunFolder, run_names
from sim.tournament.results import Results

_DRAWN_AT_FIRST, _MOST_DRAWN = 10, 20


def newest_first(store: Path) -> list[str]:
    """Only manifests are read, so a large store opens quickly. A run without a sound one comes last."""

    def age(name: str) -> float:
        try:
            return -RunFolder(store / "runs" / name).manifest.created.timestamp()
        except AleaError:
            return 0

    return sorted(run_names(store), key=age)


def choose_run(names: list[str]) -> str:
    """The link always names it. A bound widget would leave out its default, which the next run changes."""
    linked, state = st.query_params.get("run"), st.session_state
    if state.get("run") not in names:
        state["run"] = linked if linked in names else names[0]
        if linked and linked not in names:
            parts.warning(f"{unknown('run', linked[:80], names)} This is the newest one.")
    chosen: str = st.selectbox("Run", names, key="run", label_visibility="collapsed")
    if linked != chosen:
        st.query_params["run"] = chosen
    return chosen


def read_run(store: Path, name: str) -> Results:
    folder = RunFolder(store / "runs" / name)
    return _read(str(folder.path), folder.revision())


# Damage inside a shard changes no revision, so an entry also expires.
@st.cache_resource(max_entries=8, ttl=60, show_spinner=False)
def _read(path: str, revision: tuple[int, ...]) -> Results:
    return Results(RunFolder(Path(path)))


def bots_with_games(results: Results) -> list[dict[str, Any]]:
    """The leaderboard's rows, best first."""
    return results.leaderboard.filter(pl.col("games") > 0).to_dicts()


def choose_bots(results: Results) -> list[dict[str, Any]]:
    """As many of `bots_with_games` as a chart can hold. The choice carries over from page to page."""
    bots = bots_with_games(results)
    if len(bots) <= _DRAWN_AT_FIRST + 2:
        return bots
    names = [bot["bot"] for bot in bots]
    chosen = st.expander(f"The chart shows some of the {len(bots)} bots. Choose which").multiselect(
        f"Up to {_MOST_DRAWN} bots",
        names,
        default=names[:_DRAWN_AT_FIRST],
        max_selections=_MOST_DRAWN,
        key=f"bots of {results.name}",
        persist_state="session",
    )
    return [bot for bot in bots if bot["bot"] in chosen] or bots[:_DRAWN_AT_FIRST]
