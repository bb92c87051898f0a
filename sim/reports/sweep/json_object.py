"""A sweep as the object that `--json` prints."""

from typing import Any

from sim.reports import run_overview
from sim.reports.sweep.remarks import notes, warnings
from sim.reports.sweep.verdicts import by_table_size, verdict
from sim.stats.estimates import ESTIMATE
from sim.studies.sweep.results import COMPLETE, Row, SweepResults, VariantResults
from sim.studies.sweep.retrials import retrials_of


def as_json(sweep: SweepResults) -> dict[str, Any]:
    measures: dict[str, list[dict[str, Any]]] = {variant.run_name: [] for variant in sweep.variants}
    comparisons = sum(row.is_tested for row in sweep.rows_against_baseline)
    for row in sweep.rows_against_baseline:
        measures[row.variant.run_name].append(_row_json(row, comparisons))
    return {
        "sweep": sweep.name,
        "game": sweep.game.name,
        "seed": sweep.first.manifest.seed,
        "games": sweep.games_played,
        "complete": sweep.state == COMPLETE,
        "comparisons": comparisons,
        "baseline": sweep.baseline.label,
        "verdict": str(verdict(sweep)),
        "by_table_size": list(map(str, by_table_size(sweep))),
        "effects": [_effect_json(sweep, row) for row in sweep.rows if row.difference],
        "findings": [
            {**_effect_json(sweep, each.finding), "confirmation": each.outcome.value}
            for each in retrials_of(sweep).each
        ],
        "warnings": warnings(sweep),
        "notes": [note.text for note in notes(sweep)],
        "variants": [
            {
                **_report_json(variant),
                "label": variant.label,
                "varied": variant.values,
                "state": variant.state,
                "measures": measures[variant.run_name],
            }
            for variant in sweep.variants
        ],
    }


def _report_json(variant: VariantResults) -> dict[str, Any]:
    if variant.results:
        return run_overview.as_json(variant.results)
    planned = variant.manifest.model_dump(include={"game", "players", "rules", "seed"})
    return {"run": variant.run_name, **planned, "games": 0, "complete": False, "bots": [], "seats": []}


def _effect_json(sweep: SweepResults, row: Row) -> dict[str, Any]:
    pair = {"variant": row.variant.label, "against": row.against.label}
    return {**pair, "changed": next(iter(row.changed), None), **_row_json(row, sweep.comparisons)}


def _row_json(row: Row, comparisons: int) -> dict[str, Any]:
    change = row.difference.estimate() if row.difference else [None] * 3
    return {
        "measure": row.measure.kind,
        **row.measure.subject,
        **dict(zip(ESTIMATE, row.estimate, strict=True)),
        **dict(zip(("difference", "difference_low", "difference_high"), change, strict=False)),
        "narrowing": row.difference and row.difference.narrowing,
        "clear": row.stands_out(comparisons) if row.is_tested else None,
    }
