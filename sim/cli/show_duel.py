"""A duel's result, in the terminal."""

import textwrap

from sim.cli.output import print_json, say, warn
from sim.reports import duel as report
from sim.studies.duel.result import Duel


def show_duel(duel: Duel, as_json: bool) -> None:
    for bot in (duel.a, duel.b):
        if bot.faults:
            warn(f"Warning: {report.fault_warning(bot)}")
        if bot.traceback:
            warn(textwrap.indent(bot.traceback.rstrip(), "  "), style="")
    for warning in duel.warnings:
        warn(f"Warning: {warning}")
    if as_json:
        print_json(report.as_json(duel))
        return
    for line in [f"{report.setting(duel)}, seed {duel.seed}", *duel.notes, report.INTERVALS]:
        say(line, "dim")
    say(str(report.verdict(duel)), "bold")
