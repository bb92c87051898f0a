"""A sweep's report, in the terminal."""

import itertools

from sim.cli.output import print_json, print_table, say, warn
from sim.reports import sweep as report
from sim.reports.run import counted
from sim.studies.sweep.results import COMPLETE, SweepResults

_MOST_BOTS = 6


def show_sweep(sweep: SweepResults, as_json: bool = False) -> None:
    if as_json:
        print_json(report.as_json(sweep))
    else:
        say(f"{sweep.name}: {report.setting(sweep)}, seed {sweep.first.manifest.seed}", "dim")
        say()
        _show_variants(sweep)
        if sweep.comparisons:
            _show_measures(sweep)
        say(report.verdict(sweep), "bold")  # last, since the tables are long
    for warning in report.warnings(sweep):
        warn(f"Warning: {warning}")


def _show_variants(sweep: SweepResults) -> None:
    print_table(
        ["Variant", "Run", ">Games", "State"],
        [
            [each.label, each.run_name, f"{each.games_played:,}", each.state * (sweep.state != COMPLETE)]
            for each in sweep.variants
        ],
    )
    say()


def _show_measures(sweep: SweepResults) -> None:
    left_out = [measure.key for measure in sweep.measures if "bot" in measure.subject][_MOST_BOTS:]
    lines = []
    for measure, rows in itertools.groupby(sweep.rows, lambda row: row.measure):
        if measure.key not in left_out:
            lines.append([report.heading(measure), *[""] * 4])
            lines += [
                [
                    f"  {row.variant.label}",
                    report.value_text(row),
                    report.difference_text(row),
                    "*" * sweep.is_clear(row),
                    report.narrowing_text(row),
                ]
                for row in rows
            ]
    print_table(["Measure and variant", ">Value", ">Difference", "", ">Narrowed"], lines)
    say()
    for note in [
        *[f"--json also has the wins of the other {counted(len(left_out), 'bot')}."] * bool(left_out),
        f"Differences are from {sweep.first.label}. ± is a 95% interval, with the deal as the sample.",
        f"* is clear even allowing for {counted(sweep.comparisons, 'comparison')}, as the verdict does.",
        report.NARROWED_MEANS,
        report.EDGE_MEANS,
        *report.notes(sweep),
    ]:
        say(note, "dim")
    say()
