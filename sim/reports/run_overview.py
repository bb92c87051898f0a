"""A run's report, in the terminal."""

import polars as pl

from sim.cli.output import print_json, print_table, say, warn
from sim.estimate import Estimate
from sim.phrases import number
from sim.reports import balance, run, seats
from sim.stats.summary import WORST_LOSS
from sim.studies.balance.analysis import Balance
from sim.tournament.commands import command_for
from sim.tournament.results import Results


def show_run(results: Results, as_json: bool = False) -> None:
    if as_json:
        print_json(run.as_json(results))
    else:
        _show_tables(results)
    for warning in run.warnings(results):
        warn(f"Warning: {warning}")


def _show_tables(results: Results) -> None:
    say(f"{results.name}: {run.setting(results)}, seed {results.manifest.seed}", "dim")
    say(str(run.verdict(results)), "bold")
    if not results.games_played:
        return
    for table in (run.leaderboard(results), seats.table(results)):
        say()
        print_table(*table.as_text())
    say()
    if results.manifest.players > 1:
        say(str(seats.verdict(results)))
    say(f"A game lasts {number(Estimate.of(results.rounds()), 2, ' rounds')}.")
    if findings := balance.findings(Balance(results), with_seats=False):
        say("When these bots play:")
        for finding in findings:
            say(f"- {finding}")
        say(balance.CERTAINTY, "dim")
    _show_worst_losses(results)
    for note in [*(note.text for note in run.notes(results)), run.INTERVALS]:
        say(note, "dim")


def _show_worst_losses(results: Results) -> None:
    """Of the user's own bots, or else of the leader."""
    manifest = results.manifest
    own = [label for label, bot in zip(manifest.labels, manifest.bots, strict=True) if not bot.builtin]
    ranked = [name for name in results.leaderboard["bot"] if name in manifest.labels]
    losses = results.examples(WORST_LOSS)
    for name in [name for name in ranked if name in own][:5] or ranked[:1]:
        for loss in losses.filter(pl.col("bot") == name).head(1).to_dicts():
            replay = command_for("replay", results.folder, loss["game"])
            say(f"Worst loss of {name}, by {loss['margin']} {results.game.score_name}: {replay}")
