"""All that `alea report` says of a run: its ranking, its seats and what the balance lab found."""

from collections.abc import Iterator
from typing import Any

from sim.estimate import Estimate
from sim.phrases import number
from sim.reports import balance, losses, run, seats
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.run import warnings
from sim.stats.grading import Confirmation
from sim.studies.balance.analysis import Balance
from sim.tournament.commands import command_for, command_in
from sim.tournament.losses import worst_losses
from sim.tournament.results import Results

__all__ = ["as_json", "blocks", "warnings"]


def blocks(results: Results) -> Iterator[Block]:
    yield Line(f"{results.name}: {run.setting(results)}, seed {results.manifest.seed}", "note")
    yield Line(str(run.verdict(results)), "headline")
    if not results.games_played:
        return
    yield from (Line(), run.leaderboard(results), Line(), seats.table(results), Line())
    judged = Balance(results)
    if results.manifest.players > 1:
        yield Line(str(seats.verdict_of(judged)))
    yield Line(f"A game lasts {number(Estimate.of(results.rounds()), 2, ' rounds')}.")
    yield from _findings(judged)
    yield from _worst_losses(results)
    yield from note_lines([*(note.text for note in run.notes(results)), run.INTERVALS])


def as_json(results: Results) -> dict[str, Any]:
    findings = balance.findings_as_json(Balance(results)) if results.games_played else []
    return {**run.as_json(results), "strong_play": Balance(results).is_strong_play, "findings": findings}


def _findings(judged: Balance) -> Iterator[Line]:
    if not (findings := balance.findings_as_json(judged)):
        return
    yield Line(balance.weak_play(judged.results.manifest) or "When these bots play:")
    for each in findings:
        marks = "; ".join(filter(None, (each["grade"], each["confirmation"])))
        yield Line(f"- {each['sentence']} [{marks}]" if marks else f"- {each['sentence']}")
    yield Line(balance.CERTAINTY, "note")
    if any(each["confirmation"] == Confirmation.NOT_YET.value for each in findings) and judged.second_bot:
        folder = judged.results.folder
        command = command_in(folder.store, "balance", folder.manifest.game, "--like", folder.name)
        yield Line(f"To try them again with strong bots: {command}", "note")


def _worst_losses(results: Results) -> Iterator[Line]:
    """Of the user's own bots, or else of the leader."""
    manifest = results.manifest
    own = [label for label, bot in zip(manifest.labels, manifest.bots, strict=True) if not bot.builtin]
    ranked = [name for name in results.leaderboard["bot"] if name in manifest.labels]
    of_bot = worst_losses(results)
    for name in [name for name in ranked if name in own][:5] or ranked[:1]:
        for loss in of_bot.get(name, [])[:1]:
            replay = command_for("replay", results.folder, loss.game)
            yield Line(f"{losses.sentence(loss, results.game.score_name)}. See it: {replay}")
