"""What a bot may import and use here, and the command that submits it from a terminal."""

import functools
import platform
import shlex
from importlib import metadata

import streamlit as st

from dashboard import parts, visit
from sim.for_pages.charts import duration
from sim.for_pages.common import listed, site_folders
from sim.for_pages.service import (
    MOST_BOTS_AN_AUTHOR,
    MOST_IMPORT_SECONDS,
    MOST_UPLOAD_BYTES,
    Limits,
    needs_tokens,
)

_USEFUL = ("numpy", "numba", "scipy", "torch", "jax", "onnxruntime", "scikit-learn")  # named, if installed


def show() -> None:
    _show_libraries()
    _show_limits()
    parts.heading("From a terminal")
    server = (st.context.url or "").removesuffix("/").removesuffix("/submit")
    token = ["--token", "YOUR_TOKEN"] if needs_tokens(visit.settings()) else []
    parts.copyable(shlex.join(["alea", "submit", "my_bot.py", "--server", server, *token]))
    parts.caption("If you have installed Alea, “alea check my_bot.py” runs the same check on your machine.")


@functools.cache
def libraries() -> dict[str, str]:
    """Versions by name. A confined bot cannot read a package that is installed in editable mode."""
    found = {
        each.name.lower(): each.version
        for each in metadata.distributions(path=site_folders())
        if each.name and '"editable":true' not in (each.read_text("direct_url.json") or "").replace(" ", "")
    }
    return dict(sorted(found.items()))


def _show_libraries() -> None:
    installed = libraries()
    named = [f"{name} {installed[name]}" for name in _USEFUL if name in installed]
    parts.heading("What a bot may import")
    parts.text(
        f"A bot may import the standard library of Python {platform.python_version()}, sim, the modules in "
        f"its own zip, and the packages installed here, such as {listed(named)}. Neither the bot nor a "
        "library can open a connection, write a file or start a process."
    )
    if visit.viewer().role != "visitor":
        with parts.folded(f"All {len(installed)} packages"):
            parts.table(["Package", "Version"], installed.items(), "packages")


def _show_limits() -> None:
    settings, limits = visit.settings(), Limits()
    parts.heading("Limits")
    rows = [
        ("Size of an upload", f"{MOST_UPLOAD_BYTES >> 20} MB"),
        ("Submissions", f"{settings.submissions_an_hour:,} per hour for each author"),
        ("Bots", f"{MOST_BOTS_AN_AUTHOR} for each author and game; a new version replaces the old one"),
        ("Average time for a decision", f"{duration(settings.mean_time)}; a slower bot is disqualified"),
        ("Time for one decision", f"{duration(limits.move_time)}; a slower bot forfeits that game"),
        ("Time to load", duration(MOST_IMPORT_SECONDS)),
        ("Memory", f"{limits.memory >> 30} GiB"),
        ("Games for its first rank", f"{settings.placement_games:,} for each number of players"),
    ]
    parts.table(["What", "Limit"], rows, with_download=False)
