"""A replay's chances to win and its turning points, in words and as JSON."""

from typing import Any

from sim.estimate import Estimate
from sim.phrases import Quantity
from sim.replay.chances import Chance, Chances, TurningPoint
from sim.replay.replayer import Replay

NO_TURNING_POINT = "There was no clear turning point."


def chance_in_words(chance: Estimate) -> str:
    if not chance.occasions:
        return f"{chance.value:.0%} at the end"
    return str(Quantity(chance.times(100), unit="%", as_range=True))


def turning_point(replay: Replay, turn: TurningPoint) -> str:
    first, last = turn.numbers[0], turn.numbers[-1]
    moves = f"With move {first}" if first == last else f"In moves {first} to {last}"
    return (
        f"{moves}, {replay.names[turn.seat]}'s chance to win {'rose' if turn.change.value > 0 else 'fell'} "
        f"from {chance_in_words(turn.before.estimate)} to {chance_in_words(turn.after.estimate)}."
    )


def method(replay: Replay, chances: Chances) -> str:
    if replay.watcher is None:
        known = "Each seat's chance is judged by what that seat knew, so the chances need not add up to 100%."
    else:
        known = f"All chances are judged by what {replay.names[replay.watcher]} knew."
    forfeit = " They do not allow for the forfeit in this game." if any(replay.outcome.faults) else ""
    return (
        f"{known} Each comes from {chances.games:,} imagined games, with {chances.bot} playing on for every "
        f"seat.{forfeit} A range holds the true value with 95% certainty."
    )


def as_json(replay: Replay, chances: Chances) -> dict[str, Any]:
    turns = [
        {"seat": turn.seat, "before": _as_json(turn.before), "after": _as_json(turn.after)}
        | {"words": turning_point(replay, turn)}
        for turn in chances.turning_points
    ]
    by_seat = [list(map(_as_json, line)) for line in chances.by_seat]
    return {"bot": chances.bot, "by_seat": by_seat, "turning_points": turns}


def _as_json(chance: Chance) -> dict[str, Any]:
    value, low, high, samples, _ = chance.estimate
    return {"number": chance.number, "chance": value, "low": low, "high": high, "samples": samples}
