"""Estimates as the cells and rows of tables."""

from collections.abc import Mapping
from typing import Any

from dashboard import parts
from sim.stats.tallies import Reading


def number(reading: Reading | None, digits: int = 2) -> str:
    return parts.estimate(reading._asdict(), digits=digits) if reading else ""


def percent(reading: Reading | None) -> str:
    return parts.percent(reading._asdict()) if reading else ""


def sample(reading: Reading | None) -> str:
    return f"{reading.occasions:,}" if reading else ""


def share_table(shares: Mapping[Any, Reading], headings: tuple[str, str, str], name: str) -> None:
    """The figures behind a chart, folded away."""
    with parts.folded("The figures"):
        parts.table(
            [headings[0], f">{headings[1]} %", f">{headings[2]}"],
            [[str(key), percent(share), sample(share)] for key, share in shares.items()],
            name,
        )
