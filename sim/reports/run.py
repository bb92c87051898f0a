"""A run's results in sentences, and as the object that `--json` prints."""

from statistics import NormalDist
from typing import Any

import polars as pl

from sim.engine.faults import FaultKind
from sim.engine.game import HOUSE
from sim.phrases import counted, with_margin
from sim.stats.estimates import Z95
from sim.stats.summary import CLOCK, FAULT, GLOBAL_RANDOM, TOO_SLOW, UNSTEADY, WORST_LOSS
from sim.tournament.commands import command_for
from sim.tournament.results import Results

_MOST_NAMED = 5


def rank_range(low: int | None, high: int | None) -> str:
    return "" if low is None else str(low) if low == high else f"{low}-{high}"


def seat_name(results: Results, seat: int) -> str:
    return HOUSE if seat == results.manifest.players else f"seat {seat}"


def setting(results: Results) -> str:
    """The game, the table and the rules that differ from the defaults."""
    players = results.manifest.players
    table = counted(players, "player") + " and the house" * (results.seat_count > players)
    rules = [f"{name}={value}" for name, value in results.manifest.changed_rules.items()]
    return ", ".join([results.game.title, table, *rules])


def verdict(results: Results) -> str:
    """One sentence on who is best."""
    ranked = results.leaderboard.filter(pl.col("rank_low").is_not_null()).to_dicts()
    sample = f"{counted(results.games_played, 'game')} on {counted(results.stored_shards.deals, 'deal')}"
    if not ranked:
        return (
            f"No bot is ranked after {sample}." if results.games_played else "No games have been played yet."
        )
    first = ranked[0]
    if len(ranked) == 1:
        if len(results.names) == 1:
            return f"{first['bot']} played only copies of itself, so there is nothing to rank ({sample})."
        share = with_margin(first["win_share"], first["win_share_low"], first["win_share_high"], 1, 100)
        return f"{first['bot']}, the only ranked bot, wins {share}% of its games ({sample})."
    lead = f"{with_margin(first['ahead_of_next'], first['ahead_low'], first['ahead_high'])} Elo"
    if first["rank_high"] == 1:
        return f"{first['bot']} is the strongest, {lead} ahead of {ranked[1]['bot']} ({sample})."
    return f"Too close to call: {first['bot']} leads {ranked[1]['bot']} by {lead} ({sample})."


def seat_verdict(results: Results) -> str:
    """One sentence on the widest gap between two players' seats."""
    gaps = results.seat_gaps().sort(pl.col("value").abs(), descending=True).to_dicts()
    if not gaps:
        return "There are no seats to compare."
    gap, sample = gaps[0], counted(gaps[0]["count"], "game")
    better, worse = (gap["a"], gap["b"]) if gap["value"] >= 0 else (gap["b"], gap["a"])
    if gap["low"] is None:
        return f"The deals did not vary enough to compare the seats ({sample})."
    # It is the widest of several gaps, so its interval is widened as if all had been shown.
    margin = (gap["high"] - gap["value"]) * NormalDist().inv_cdf(1 - 0.025 / len(gaps)) / Z95
    size = abs(gap["value"])
    points = f"{with_margin(size, size - margin, size + margin, 1, 100)} points"
    if size <= margin:
        return f"No seat is clearly better: at most, seat {better} leads seat {worse} by {points} ({sample})."
    confounded = ", mixed up with the bots that sat there" * (len(set(results.manifest.schedule.seating)) > 1)
    return f"Seat {better} wins {points} more often than seat {worse}{confounded} ({sample})."


def unrepeatable(results: Results) -> list[str]:
    """Why playing the run again might give other games."""
    reasons = {UNSTEADY: "gave another move when asked again", CLOCK: "reads a clock"}
    found = [
        f"{results.names[bot]} {why}"
        for what, why in reasons.items()
        for bot in results.summary.amounts(what)
    ]
    limits = [kind.label for kind in FaultKind if not kind.is_repeatable]
    stopped = results.faults().filter(pl.col("kind").is_in(limits))["bot"].to_list()
    stopped += [results.names[bot] for bot in results.disqualified]
    return found + [f"{name} hit a limit" for name in sorted(set(stopped))]


def warnings(results: Results, *, with_commands: bool = True, with_faults: bool = True) -> list[str]:
    """The commands are of use only on this machine, and may name the store's path."""
    found = [
        f"Shard {shard} is damaged or missing, and is not counted." for shard in results.stored_shards.damaged
    ]
    if not results.is_complete:
        found.append(_unfinished(results, with_commands))
    found += _fault_warnings(results, with_commands) if with_faults else []
    if reasons := unrepeatable(results):
        more = f", and {len(reasons) - _MOST_NAMED} more" * (len(reasons) > _MOST_NAMED)
        found.append(f"This run is not repeatable: {'; '.join(reasons[:_MOST_NAMED])}{more}.")
    if cut_short := results.endings().get("cut_short"):
        found.append(f"{cut_short:,} games reached max_rounds, and were scored as they stood.")
    return found


def _unfinished(results: Results, with_commands: bool) -> str:
    played = f"{results.games_played:,} of {results.manifest.games:,} games"
    if results.folder.is_being_played():
        return f"This run is being played: {played} so far."
    way_on = f" Go on with: {command_for('resume', results.folder)}" * with_commands
    return f"Only {played} are played, and the run has stopped.{way_on}"


def _fault_warnings(results: Results, with_commands: bool) -> list[str]:
    faults, examples, found = results.faults(), results.examples(FAULT), []
    too_slow = {results.names[bot] for bot in results.summary.amounts(TOO_SLOW)}
    for bot in results.leaderboard.filter((pl.col("faults") > 0) | pl.col("disqualified")).to_dicts():
        name = bot["bot"]
        own = faults.filter(pl.col("bot") == name).select("kind", "games")
        kinds = ", ".join(f"{games:,} {kind.replace('_', ' ')}" for kind, games in own.iter_rows())
        text = f"{name} forfeited {bot['faults']:,} of {bot['games']:,} games" + f" ({kinds})" * bool(kinds)
        text += " and is disqualified" * bot["disqualified"] + " for thinking too long on average" * (
            name in too_slow
        )
        for example in examples.filter(pl.col("bot") == name).head(1).to_dicts():
            replay = command_for("replay", results.folder, example["game"])
            text += f": {example['message'].rstrip('.')}" + f". See it: {replay}" * with_commands
        found.append(text if "See it" in text else f"{text}.")
    return found


def notes(results: Results) -> list[str]:
    """Worth knowing, though nothing went wrong."""
    hints = [
        f"{results.names[bot]} uses a global random generator. Its games repeat, but `rng` is faster."
        for bot in results.summary.amounts(GLOBAL_RANDOM)
    ]
    return [*results.manifest.notes, *hints[:_MOST_NAMED]]


def as_json(results: Results) -> dict[str, Any]:
    manifest, rounds = results.manifest, results.rounds()
    versions = {label: bot.version for label, bot in zip(manifest.labels, manifest.bots, strict=True)}

    def games_of(reason: str) -> dict[str, list[int]]:
        return dict(results.examples(reason).group_by("bot").agg("game").iter_rows())

    fault_games, worst_losses, faults = games_of(FAULT), games_of(WORST_LOSS), results.faults().rows()
    bots = [
        {
            "name": (name := bot.pop("bot")),
            "version": versions.get(name),
            **bot,
            "fault_kinds": {kind: games for other, kind, games in faults if other == name},
            "fault_games": fault_games.get(name, []),
            "worst_losses": worst_losses.get(name, []),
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
        "verdict": verdict(results),
        "warnings": warnings(results),
        "notes": notes(results),
        "bots": bots,
        "seats": results.seats().to_dicts(),
    }
