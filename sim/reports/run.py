"""A run's results in words, as a table, and as the object that `--json` prints."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from sim.engine.faults import FaultKind
from sim.estimate import Estimate
from sim.phrases import Verdict, assigned, counted, games_on_deals, listed, number, percent
from sim.reports.tables import Cell, Table
from sim.stats.summary import FAULT, GLOBAL_RANDOM, TOO_SLOW
from sim.store.manifest import Note
from sim.tournament.commands import command_for
from sim.tournament.habits import UNREPEATABLE, way_out
from sim.tournament.losses import worst_losses
from sim.tournament.results import Results

INTERVALS = (
    "± gives the range that holds the true value with 95% certainty. "
    "Games on the same deal share their luck, so they count as one sample."
)
_MOST_NAMED = 5


def rank_range(low: int | None, high: int | None) -> str:
    return "" if low is None else str(low) if low == high else f"{low}-{high}"


def fault_counts(games_by_kind: Mapping[str, int]) -> str:
    return ", ".join(f"{games:,} {kind.replace('_', ' ')}" for kind, games in games_by_kind.items())


def fault_kinds(results: Results, bot: str) -> dict[str, int]:
    return dict(results.faults().filter(bot=bot).select("kind", "games").iter_rows())


def setting(results: Results) -> str:
    """The game, the table and the rules that differ from the defaults."""
    table = counted(results.manifest.players, "player")
    if results.seat_count > results.manifest.players:
        table += " and the house"
    return ", ".join([results.game.title, table, *assigned(results.manifest.changed_rules)])


def verdict(results: Results) -> Verdict:
    """On who is best."""
    if not results.games_played:
        return Verdict("No games have been played yet")
    ranked = results.leaderboard.filter(pl.col("rank_low").is_not_null()).to_dicts()
    sample = games_on_deals(results.games_played, results.stored_shards.deals)
    if not ranked:
        return Verdict("No bot has a rank", sample=sample)
    first, name = ranked[0], ranked[0]["bot"]
    if len(results.names) == 1:
        return Verdict(f"{name} played only copies of itself, so there is nothing to rank", sample=sample)
    if len(ranked) == 1:
        share = percent(Estimate.of(first, "win_share"))
        return Verdict(f"{name}, the only ranked bot, wins {share} of its games", sample=sample)
    lead = number(Estimate(first["ahead_of_next"], first["ahead_low"], first["ahead_high"]), unit=" Elo")
    ahead = f"{lead} ahead of {ranked[1]['bot']}"
    if first["rank_high"] == 1:
        return Verdict(f"{name} is the strongest, {ahead}", sample=sample)
    if results.is_complete:
        detail = f"In these games, {name} is {ahead}"
        return Verdict("It is not clear which bot is the strongest", detail, sample)
    return Verdict("It is not yet clear which bot is the strongest", f"So far, {name} is {ahead}", sample)


def leaderboard(results: Results, bot_cell: Callable[[str], Cell] = str) -> Table:
    rows = [
        (
            rank_range(bot["rank_low"], bot["rank_high"]),
            bot_cell(bot["bot"]),
            number(Estimate.of(bot, "elo")),
            percent(Estimate.of(bot, "win_share")),
            number(Estimate.of(bot, "mean_score"), 2),
            bot["games"],
            bot["faults"] or "",
            bot["flag"] or "",
        )
        for bot in results.leaderboard.to_dicts()
    ]
    score = f">Mean {results.game.score_name}"
    return Table(["Rank", "Bot", ">Elo", ">Wins %", score, ">Games", ">Faults", "Note"], rows, "ranking")


def unrepeatable(results: Results) -> list[str]:
    """Why playing the run again might give other games."""
    found = [
        f"{results.names[bot]} {why}"
        for what, why in UNREPEATABLE.items()
        for bot in results.summary.amounts(what)
    ]
    limits = [kind.label for kind in FaultKind if not kind.is_repeatable]
    stopped = results.faults().filter(pl.col("kind").is_in(limits))["bot"].to_list()
    stopped += [results.names[bot] for bot in results.disqualified]
    return found + [f"{name} hit a limit" for name in sorted(set(stopped))]


def warnings(
    results: Results, *, with_commands: bool = True, with_faults: bool = True, with_progress: bool = True
) -> list[str]:
    """The commands are of use only on this machine, and may name the store's path."""
    damaged = results.stored_shards.damaged
    found = [f"Shard {shard} is damaged or missing, and is not counted." for shard in damaged]
    if with_progress and not results.is_complete:
        found.append(_unfinished(results, with_commands))
    if with_faults:
        faulty = results.leaderboard.filter((pl.col("faults") > 0) | pl.col("disqualified"))
        found += [_fault_warning(results, bot, with_commands) for bot in faulty.to_dicts()]
    if reasons := unrepeatable(results):
        advice = way_out(results.summary.conduct["what"].to_list())
        found.append(f"This run is not repeatable: {listed(reasons, _MOST_NAMED)}.{advice}")
    if cut_short := results.endings().get("cut_short"):
        found.append(f"{cut_short:,} games reached max_rounds, and were scored as they stood.")
    if results.worst_scores_win:
        which, fix = ("highest", "Remove") if results.game.lower_wins else ("lowest", "Give the game")
        found.append(
            f"In most games the {which} score won, which Alea takes for the worst. So margins, leads, and "
            f"winners after a forfeit are wrong. {fix} lower_wins=True, and play again."
        )
    return found


def _unfinished(results: Results, with_commands: bool) -> str:
    played = f"{results.games_played:,} of {results.manifest.games:,} games"
    if results.folder.is_being_played():
        return f"This run is being played: {played} so far."
    stopped = f"Only {played} are played, and the run has stopped."
    return f"{stopped} Go on with: {command_for('resume', results.folder)}" if with_commands else stopped


def _fault_warning(results: Results, bot: dict[str, Any], with_commands: bool) -> str:
    name = bot["bot"]
    text = f"{name} forfeited {bot['faults']:,} of {bot['games']:,} games"
    if bot["faults"]:
        text += f" ({fault_counts(fault_kinds(results, name))})"
    if bot["disqualified"]:
        text += " and is disqualified"
    if results.names.index(name) in results.summary.amounts(TOO_SLOW):
        text += " for thinking too long on average"
    for example in results.examples(FAULT).filter(bot=name).head(1).to_dicts():
        text += f": {example['message'].rstrip('.')}"
        if with_commands:
            return f"{text}. See it: {command_for('replay', results.folder, example['game'])}"
    return f"{text}."


def notes(results: Results) -> list[Note]:
    """Worth knowing, though nothing went wrong."""
    hints = [
        f"{results.names[bot]} uses a global random generator. Its games repeat, but `rng` is faster."
        for bot in results.summary.amounts(GLOBAL_RANDOM)
    ]
    return [*results.manifest.notes, *(Note(text=hint) for hint in hints[:_MOST_NAMED])]


def as_json(results: Results) -> dict[str, Any]:
    manifest, rounds = results.manifest, results.rounds()
    versions = {label: bot.version for label, bot in zip(manifest.labels, manifest.bots, strict=True)}

    fault_games = dict(results.examples(FAULT).group_by("bot").agg("game").iter_rows())
    losses, faults = worst_losses(results), results.faults().rows()
    bots = [
        {
            "name": (name := bot.pop("bot")),
            "version": versions.get(name),
            **bot,
            "fault_kinds": {kind: games for other, kind, games in faults if other == name},
            "fault_games": fault_games.get(name, []),
            "worst_losses": [loss.game for loss in losses.get(name, [])],
        }
        for bot in results.leaderboard.drop("^ahead_.*$").to_dicts()
    ]
    return {
        "run": results.name,
        "game": manifest.game,
        "players": manifest.players,
        "rules": manifest.rules,
        "seed": manifest.seed,
        "games": results.games_played,
        "deals": results.stored_shards.deals,
        "complete": results.is_complete,
        "repeatable": not unrepeatable(results),
        "digest": results.summary.digest_text,
        "play_seconds": results.stored_shards.play_seconds,
        "mean_rounds": rounds["value"],
        "mean_rounds_low": rounds["low"],
        "mean_rounds_high": rounds["high"],
        "endings": results.endings(),
        "verdict": str(verdict(results)),
        "warnings": warnings(results),
        "notes": [note.text for note in notes(results)],
        "bots": bots,
        "seats": results.seats().to_dicts(),
    }
