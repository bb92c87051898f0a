"""A sweep's results in words, as tables, and as the object that `--json` prints."""

from sim.reports.sweep.json_object import as_json
from sim.reports.sweep.measures import centre, difference, heading, quantity, title, unit
from sim.reports.sweep.remarks import notes, progress_warning, setting, warnings, weak_play
from sim.reports.sweep.retrials import second_opinions
from sim.reports.sweep.tables import differences, legend, measure_table, variants
from sim.reports.sweep.terminal import blocks
from sim.reports.sweep.verdicts import by_table_size, verdict

__all__ = [
    "as_json",
    "blocks",
    "by_table_size",
    "centre",
    "difference",
    "differences",
    "heading",
    "legend",
    "measure_table",
    "notes",
    "progress_warning",
    "quantity",
    "second_opinions",
    "setting",
    "title",
    "unit",
    "variants",
    "verdict",
    "warnings",
    "weak_play",
]
