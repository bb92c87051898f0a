"""What the topics share."""

from collections.abc import Mapping
from typing import Any

from dashboard import parts
from sim.for_pages.common import Estimate, percent, percentage_points


def sample(estimate: Estimate | None) -> int | str:
    return estimate.occasions if estimate else ""


def more_often(gap: Estimate, than: str) -> str:
    """The end of a sentence that compares two shares."""
    compared = (
        f"{'more' if gap.value >= 0 else 'less'} often than {than}, by {percentage_points(gap.size())}."
    )
    return compared if gap.is_beyond(0, 0) else f"{compared} That may be chance."


def share_table(shares: Mapping[Any, Estimate], headings: tuple[str, str, str], name: str) -> None:
    """The figures behind a chart, folded away."""
    with parts.folded("As a table"):
        rows = [(key, percent(share), share.occasions) for key, share in shares.items()]
        parts.table([headings[0], f">{headings[1]} %", f">{headings[2]}"], rows, name)
