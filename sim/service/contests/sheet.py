"""A contest's result sheet. docs/formats.md describes its columns."""

from datetime import datetime
from typing import Any

import polars as pl

from sim.errors import AleaError
from sim.service.contests.overview import Line, Overview
from sim.service.contests.times import in_zone
from sim.service.csv_files import csv_of

_ELO, _SHARE = ("elo", "elo_low", "elo_high"), ("win_share", "win_share_low", "win_share_high")
_COLUMNS = {
    **dict.fromkeys(("author", "status", "bot", "version", "submitted", "extension"), pl.String),
    **dict.fromkeys(("receipt", "rank_low", "rank_high"), pl.Int64),
    **dict.fromkeys(_ELO, pl.Float64),
    **dict.fromkeys(("games", "faults"), pl.Int64),
    **dict.fromkeys(_SHARE, pl.Float64),
    **dict.fromkeys(("built_in_games", "built_in_faults"), pl.Int64),
    "note": pl.String,
}


def sheet_of(seen: Overview) -> bytes:
    """It holds what the overview's viewer may see."""
    if seen.state != "done":
        raise AleaError(f"There is no result sheet before the final is over. {seen.sentence}")
    frame = pl.DataFrame([_row(line, seen.zone) for line in seen.authors], _COLUMNS)
    return csv_of(frame.with_columns(pl.col(_ELO).round(1), pl.col(_SHARE).round(4)))


def _row(line: Line, zone: str) -> dict[str, Any]:
    def written(time: datetime | None) -> str | None:
        return in_zone(time, zone).isoformat(timespec="seconds") if time else None

    row = line.model_dump() | (line.score.model_dump() if line.score else {})
    # With its bot's name, since a spreadsheet would read a hash such as 12345e67 as a number.
    row |= {"version": line.handle, "note": line.note}
    row |= {"submitted": written(line.submitted), "extension": written(line.extension)}
    return {column: None if row.get(column) == "" else row.get(column) for column in _COLUMNS}
