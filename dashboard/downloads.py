"""A table as CSV: numbers as numbers, each estimate as three columns, and text that stays text."""

import polars as pl

from sim.for_pages.common import Cell, Number, Quantity, Table, csv_bytes


def as_csv(table: Table) -> bytes:
    columns: dict[str, pl.Series] = {}
    for at, heading in enumerate(table.headings):
        for column in _columns(heading.lstrip(">") or "What", [row[at] for row in table.rows]):
            name = column.name
            while name in columns:
                name += "_"
            columns[name] = column
    return csv_bytes(pl.DataFrame(columns))


def _columns(name: str, cells: list[Cell]) -> list[pl.Series]:
    numbers = [_numbers(cell) for cell in cells]
    if any(cell != "" and not found for cell, found in zip(cells, numbers, strict=True)):
        return [pl.Series(name, [str(cell) or None for cell in cells], pl.String)]
    names = [name, f"{name} low", f"{name} high"] if any(found[1:] for found in numbers) else [name]
    return [
        _series(title, [found[at] if found[at:] else None for found in numbers])
        for at, title in enumerate(names)
    ]


def _numbers(cell: Cell) -> tuple[float | None, ...]:
    """Unrounded. Text has none."""
    if isinstance(cell, Quantity):
        return cell.estimate[:3]
    if isinstance(cell, Number):
        return (cell.value,)
    return (cell,) if isinstance(cell, int) else ()


def _series(name: str, values: list[float | None]) -> pl.Series:
    column = pl.Series(name, values, pl.Float64).fill_nan(None)
    return column.cast(pl.Int64) if (column % 1 == 0).all() else column.round_sig_figs(12)
