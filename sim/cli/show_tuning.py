"""A tuning's result, in the terminal."""

from pathlib import Path

from sim.cli.output import print_json, print_table, say, warn
from sim.reports import deck_tuning as report
from sim.reports.run import INTERVALS
from sim.studies.deck_tuning.playing import Tuning


def show_tuning(tuning: Tuning, file: Path, as_json: bool) -> None:
    if as_json:
        print_json({"file": str(file), **report.as_json(tuning)})
    else:
        say(f"{report.setting(tuning)}, seed {tuning.plan.run.manifest.seed}", "dim")
        say()
        changes = report.changes(report.cards(tuning))
        if changes.rows:
            print_table(*changes.as_text())
            say()
            say(report.side_effects(tuning))
        for note in [report.YIELD_MEANS, INTERVALS, *report.notes(tuning)]:
            say(note, "dim")
        say()
        say(str(report.verdict(tuning)), "bold")
        say(f"Wrote {file}." if changes.rows else f"Wrote {file}, with the points unchanged.")
    for warning in report.warnings(tuning):
        warn(f"Warning: {warning}")
