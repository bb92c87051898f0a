"""A tuning's result, in the terminal."""

from pathlib import Path
from typing import Any

from sim.cli.output import print_json, print_table, say, warn
from sim.reports import deck_tuning as report
from sim.reports.run import with_margin
from sim.studies.deck_tuning.playing import Tuning


def show_tuning(tuning: Tuning, file: Path, as_json: bool) -> None:
    if as_json:
        print_json({"file": str(file), **report.as_json(tuning)})
    else:
        say(f"{report.setting(tuning)}, seed {tuning.plan.run.manifest.seed}", "dim")
        say()
        is_changed = _show_changes(tuning)
        for note in [report.YIELD_MEANS, "± is a 95% interval over deals.", *report.notes(tuning)]:
            say(note, "dim")
        say()
        say(report.verdict(tuning), "bold")
        say(f"Wrote {file}{'' if is_changed else ', with the points unchanged'}.")
    for warning in report.warnings(tuning):
        warn(f"Warning: {warning}")


def _show_changes(tuning: Tuning) -> bool:
    changed = [card for card in report.cards(tuning) if card["points"] != card["points_before"]]
    if changed:
        print_table(
            [">Row", "Card", ">Points", ">New", ">Yield", ">New yield"],
            [
                [
                    str(card["row"]),
                    card["name"],
                    *(str(card[name]) for name in ("points_before", "points")),
                    *(_yield(card, name) for name in ("yield_before", "yield_after")),
                ]
                for card in changed
            ],
        )
        say()
        say(report.side_effects(tuning))
    return bool(changed)


def _yield(card: dict[str, Any], name: str) -> str:
    return with_margin(card[name], card[f"{name}_low"], card[f"{name}_high"], 2)
