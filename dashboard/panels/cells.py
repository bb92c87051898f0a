"""What the topics share."""

from collections.abc import Mapping
from typing import Any

from dashboard import parts
from sim.for_pages.common import Estimate, percent


def sample(estimate: Estimate | None) -> int | str:
    return estimate.occasions if estimate else ""


def share_table(shares: Mapping[Any, Estimate], headings: tuple[str, str, str], name: str) -> None:
    """The figures behind a chart, folded away."""
    with parts.folded("As a table"):
        rows = [(key, percent(share), share.occasions) for key, share in shares.items()]
        parts.table([headings[0], f">{headings[1]} %", f">{headings[2]}"], rows, name)
