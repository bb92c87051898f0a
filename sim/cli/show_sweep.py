"""A sweep's report, in the terminal."""

import itertools

from sim.cli.output import print_json, print_table, say, warn
from sim.phrases import counted
from sim.reports import sweep as report
from sim.reports.run import INTERVALS
from sim.studies.sweep.results import SweepResults

_MOST_BOTS = 6


def show_sweep(sweep: SweepResults, as_json: bool = False) -> None:
    if as_json:
        print_json(report.as_json(sweep))
    else:
        say(f"{sweep.name}: {report.setting(sweep)}, seed {sweep.first.manifest.seed}", "dim")
        say()
        print_table(*report.variants(sweep).as_text())
        say()
        if sweep.comparisons:
            _show_differences(sweep)
        say(str(report.verdict(sweep)), "bold")  # last, since the tables are long
    for warning in report.warnings(sweep):
        warn(f"Warning: {warning}")


def _show_differences(sweep: SweepResults) -> None:
    left_out = [measure for measure in sweep.measures if "bot" in measure.subject][_MOST_BOTS:]
    shown = [row for row in sweep.rows if row.measure not in left_out]
    headings, rows = report.differences(sweep, shown).as_text()
    lines = []  # a measure gets a line of its own, and the deals none, so that 80 columns are enough
    for measure, own in itertools.groupby(rows, lambda row: row[0]):
        lines.append([measure, "", "", "", ""])
        lines += [[f"  {variant}", *cells] for _, variant, *cells, _ in own]
    print_table(["Measure and variant", *headings[2:-1]], lines)
    say()
    if left_out:
        say(f"--json also has the wins of the other {counted(len(left_out), 'bot')}.", "dim")
    for note in [*report.legend(sweep), INTERVALS, *(note.text for note in report.notes(sweep))]:
        say(note, "dim")
    say()
