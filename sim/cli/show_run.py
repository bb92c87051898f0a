"""A run's report, in the terminal."""

import polars as pl

from sim.cli.output import print_json, print_table, say, warn
from sim.phrases import with_margin
from sim.reports import run
from sim.reports.run import rank_range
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


def _estimate(row: dict, name: str, digits: int = 0, scale: float = 1) -> str:
    return with_margin(row[name], row[f"{name}_low"], row[f"{name}_high"], digits, scale)


def _show_tables(results: Results) -> None:
    say(f"{results.name}: {run.setting(results)}, seed {results.manifest.seed}", "dim")
    say(run.verdict(results), "bold")
    if not results.games_played:
        return
    say()
    score = f">{results.game.score_name.capitalize()}"
    print_table(
        ["Rank", "Bot", ">Elo", ">Wins %", score, ">Games", ">Faults", "Note"],
        [
            [
                rank_range(bot["rank_low"], bot["rank_high"]),
                bot["bot"],
                _estimate(bot, "elo"),
                _estimate(bot, "win_share", 1, 100),
                _estimate(bot, "mean_score", 2),
                f"{bot['games']:,}",
                f"{bot['faults']:,}" if bot["faults"] else "",
                bot["flag"] or "",
            ]
            for bot in results.leaderboard.to_dicts()
        ],
    )
    say()
    print_table(
        ["Seat", ">Wins %", score, ">Games"],
        [
            [
                run.seat_name(results, seat["seat"]),
                _estimate(seat, "win_share", 1, 100),
                _estimate(seat, "mean_score", 2),
                f"{seat['games']:,}",
            ]
            for seat in results.seats().to_dicts()
        ],
    )
    say()
    if results.manifest.players > 1:
        say(run.seat_verdict(results))
    rounds = results.rounds()
    say(f"A game lasts {with_margin(rounds['value'], rounds['low'], rounds['high'], 2)} rounds.")
    _show_findings(results)
    _show_worst_losses(results)
    for note in [*run.notes(results), "± is a 95% interval, with the deal as the sample."]:
        say(note, "dim")


def _show_findings(results: Results) -> None:
    """The seats have had their sentence."""
    if found := [finding for finding in Balance(results).findings if finding.topic != "seat"]:
        say("Balance under these bots, with intervals that hold together at 99%:")
        for finding in found:
            say(f"- {finding.sentence}")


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
