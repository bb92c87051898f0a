"""A sweep's variants and differences, as tables."""

from collections.abc import Callable, Sequence

from sim.phrases import counted
from sim.reports.sweep.measures import difference, heading, quantity
from sim.reports.tables import Cell, Number, Table
from sim.studies.sweep.results import Measure, Row, SweepResults


def variants(sweep: SweepResults, run_cell: Callable[[str], Cell] = str) -> Table:
    rows = [(each.label, run_cell(each.run_name), each.games_played, each.state) for each in sweep.variants]
    return Table(["Variant", "Run", ">Games", "State"], rows, "variants")


def measure_table(sweep: SweepResults, measure: Measure) -> Table:
    rows = [_cells(sweep, row) for row in sweep.rows if row.measure == measure]
    return Table(["Variant", f">{heading(sweep, measure)}", *_comparison(sweep)], rows, "measure")


def differences(sweep: SweepResults, rows: Sequence[Row]) -> Table:
    cells = [[heading(sweep, row.measure), *_cells(sweep, row)] for row in rows]
    return Table(["Measure", "Variant", ">Value", *_comparison(sweep)], cells, "changes")


def _comparison(sweep: SweepResults) -> list[str]:
    return [*(["Against"] if sweep.is_grid else []), ">Difference", "Clear", ">Narrowed", ">Deals"]


def _put_back(row: Row) -> str:
    """What the other variant has instead."""
    changes = [f"{name}={row.against.values[name]}" for name in row.changed]
    return (", ".join(changes) or row.against.label) if row.difference else ""


def _cells(sweep: SweepResults, row: Row) -> list[Cell]:
    narrowing = row.difference and row.difference.narrowing
    return [
        row.variant.label,
        quantity(row.measure, row.estimate),
        *([_put_back(row)] if sweep.is_grid else []),
        difference(row) if row.difference else "",
        ("yes" if sweep.is_clear(row) else "no") if row.is_tested else "",
        Number(narrowing, 1) if narrowing else "",
        row.estimate.deals,
    ]


def legend(sweep: SweepResults, has_narrowing: bool = True) -> list[str]:
    source = (
        "Each difference comes from one change: the other variant has the value under Against, and is "
        "otherwise the same."
        if sweep.is_grid
        else f"Each difference is from {sweep.baseline.label}."
    )
    narrowed = "The variants met the same luck. Narrowed says how many times smaller that made the ±."
    return [
        f"{source} Between two percentages, it is in percentage points.",
        f"Among {counted(sweep.comparisons, 'comparison')}, a few would pass their ± by chance. So a "
        "difference is clear only with more proof than that, and the verdict gives it a wider ±.",
        *([narrowed] if has_narrowing else []),
        "The first seat's advantage is how much more it wins than an even share among the players.",
    ]
