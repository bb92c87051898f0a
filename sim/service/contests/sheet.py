"""A contest's result sheet. docs/formats.md describes its columns."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import polars as pl

from sim.errors import AleaError
from sim.estimate import Estimate
from sim.phrases import Quantity, percent
from sim.service.contests.record import Agreement, Comparison, Line
from sim.service.contests.times import in_zone
from sim.service.csv_files import csv_of

if TYPE_CHECKING:
    from sim.service.contests.overview import Overview

_MOST_ALIKE = 5  # in one cell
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


def sheet_of(seen: "Overview") -> bytes:
    """Of the final that the overview shows. It holds what the overview's viewer may see."""
    if not seen.final:
        raise AleaError(f"There is no result sheet before the final is over. {seen.sentence}")
    return (seen.sheet or written(seen.authors, seen.zone, None)).encode()


def written(lines: list[Line], zone: str, comparison: Comparison | None) -> str:
    frame = pl.DataFrame([_row(line, zone) for line in lines], _COLUMNS)
    if comparison:
        alike = [_plays_like(line.author, comparison) or None for line in lines]
        frame = frame.with_columns(plays_like=pl.Series(alike, dtype=pl.String))
    return csv_of(frame.with_columns(pl.col(_ELO).round(1), pl.col(_SHARE).round(4))).decode()


def other_in_words(agreement: Agreement) -> str:
    forms = {"entry": "the entry of {}", "built-in": "the built-in bot {}", "template": "the {} template"}
    return forms[agreement.kind].format(agreement.other)


def same_move(agreement: Agreement) -> Quantity:
    return replace(percent(Estimate.of(vars(agreement), "share")), as_range=True)


def _plays_like(author: str, comparison: Comparison) -> str:
    def measured(each: Agreement) -> str:
        return f"{other_in_words(each)}: same move in {same_move(each)} of {each.positions:,} positions"

    if author in comparison.not_compared:
        return "not compared: it answered too few positions"
    own = [each for each in comparison.alike if each.author == author]
    own += [
        each.model_copy(update={"other": each.author})
        for each in comparison.alike
        if (each.kind, each.other) == ("entry", author)
    ]
    own.sort(key=lambda each: (each.kind == "entry", -each.share))
    said = [
        measured(each) + (f", but both are close to {measured(each.common)}" if each.common else "")
        for each in own[:_MOST_ALIKE]
    ]
    if len(own) > _MOST_ALIKE:
        said.append(f"and {len(own) - _MOST_ALIKE} more")
    return "; ".join(said)


def _row(line: Line, zone: str) -> dict[str, Any]:
    def stamped(time: datetime | None) -> str | None:
        return in_zone(time, zone).isoformat(timespec="seconds") if time else None

    row = line.model_dump() | (line.score.model_dump() if line.score else {})
    # With its bot's name, since a spreadsheet would read a hash such as 12345e67 as a number.
    row |= {"version": line.handle, "note": line.note}
    row |= {"submitted": stamped(line.submitted), "extension": stamped(line.extension)}
    return {column: None if row.get(column) == "" else row.get(column) for column in _COLUMNS}
