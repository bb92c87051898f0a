"""A duel's result, in the terminal."""

import textwrap

from sim.cli.output import print_json, say, warn
from sim.games import get_game
from sim.studies.duel.result import Duel, DuelSide


def show_duel(duel: Duel, as_json: bool) -> None:
    for bot in (duel.a, duel.b):
        if bot.faults:
            _warn_of_faults(bot)
    for warning in duel.warnings:
        warn(f"Warning: {warning}")
    if as_json:
        print_json(duel.model_dump(mode="json"))
        return
    table = f"{duel.players} player{'s' * (duel.players > 1)}"
    rules = [f"{name}={value}" for name, value in duel.rules.items()]
    say(", ".join([get_game(duel.game).title, table, *rules, f"seed {duel.seed}"]), "dim")
    for note in [*duel.notes, "± is a 95% interval that holds wherever a duel stops."]:
        say(note, "dim")
    say(duel.sentence, "bold")


def _warn_of_faults(bot: DuelSide) -> None:
    kinds = ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in bot.fault_kinds.items())
    times = "once" if bot.faults == 1 else f"{bot.faults:,} times"
    warn(f"Warning: {bot.name} forfeited {times} ({kinds}). First: {bot.first_fault}")
    if bot.traceback:
        warn(textwrap.indent(bot.traceback.rstrip(), "  "), style="")
