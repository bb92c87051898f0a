"""How long a job will take, from what the store has measured. No game is played for it."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sim.games import get_game
from sim.phrases import counted
from sim.service.launches.timings import Timing, bot_key, checked_thinking, earlier_meeting, timings_for
from sim.service.settings import Settings
from sim.stats.luce import ELO_PER_STRENGTH
from sim.store.manifest import BotVersion, Manifest
from sim.studies.duel.score import likely_games
from sim.workers.opening import usable_cores

_NOISE = 1.5  # between two plays of one run, on a machine that has other work too
_UNLIKE = 1.5  # for the length of a game between other bots, and again at another table size
_START_SECONDS = 1.0  # of a stored run, at most, go to its first small shards and to its tallies
_BOT_START_SECONDS = 1.0  # and to the processes of each bot that is not built in
_TELLING_DECISIONS = 10**6  # with fewer, starting up may have taken nearly all of a run's time
_MOST_NAMED = 3
_LEAST_SHARE = 1e-4  # of two bots' wins, which keeps their gap finite
_TELLING_MEETING = 4  # the most games that a duel may need, over the fewest


class Span(NamedTuple):
    low: float
    high: float

    @property
    def middle(self) -> float | None:
        """A time within a factor of 3 of both ends, if there is one. Under a second counts as one."""
        low, high = max(1, self.low), max(1, self.high)
        return math.sqrt(low * high) if high <= 9 * low else None


def _within(factor: float) -> Span:
    return Span(1 / factor, factor)


def _product(*factors: Span) -> Span:
    """Independent doubts seldom all err the same way, so they add up as standard errors do."""
    middle = math.prod(math.sqrt(each.low * each.high) for each in factors)
    doubt = math.exp(math.hypot(*(math.log(each.high / each.low) / 2 for each in factors)))
    return Span(middle / doubt, middle * doubt)


# What the engine takes for a decision, where no run is long enough to tell.
_USUAL_IF_BUILT_IN, _USUAL_IF_HOSTED = Span(3e-8, 1e-6), Span(5e-7, 5e-6)
_EACH_RUN = Span(0.02, 0.15)  # seconds to set up its bots and add up its counts, however few its games


class Forecast(NamedTuple):
    seconds: Span | None  # None where it cannot be known
    basis: str  # in sentences
    is_upper_bound: bool = False


def forecast(
    settings: Settings, manifests: Sequence[Manifest], is_stored: bool, precision: float | None
) -> Forecast:
    """For runs of the same bots, one after another; with a `precision`, for a duel."""
    first = manifests[0]
    timings = timings_for(settings.store, first)
    if not timings:
        cause = f"No run of {get_game(first.game).title} has been timed in this store."
        return Forecast(None, f"{cause} Play a short tournament first.")
    thinking = [_thinking(settings, bot, timings) for bot in first.bots]
    if untimed := [label for label, seconds in zip(first.labels, thinking, strict=True) if seconds is None]:
        named = ", ".join(untimed[:_MOST_NAMED])
        if len(untimed) > _MOST_NAMED:
            named += f" and {len(untimed) - _MOST_NAMED} more"
        return Forecast(None, f"This store has no timing of {named}. A short tournament would give one.")

    workers, hosted = _workers(settings), sum(not bot.builtin for bot in first.bots)
    thought, engine = fmean(each or 0 for each in thinking), _engine_seconds(timings, workers, bool(hosted))
    a_decision = Span((thought + engine.low) / workers, (thought + engine.high) / workers)
    of_duel = _games_of_duel(settings, first, precision) if precision else None
    low, high = 0.0, _START_SECONDS * (len(manifests) if is_stored else 1)
    for manifest in manifests:
        most = likely_games(manifest, precision) if precision else manifest.games
        games, decisions = of_duel or Span(most, most), _decisions_a_game(manifest, timings)
        seconds = _product(games, decisions, a_decision, _within(_NOISE))
        low += seconds.low + _EACH_RUN.low
        high += seconds.high + _EACH_RUN.high + hosted * _BOT_START_SECONDS
    is_upper_bound = precision is not None and of_duel is None
    return Forecast(Span(low, high), _basis(settings, manifests, timings, is_upper_bound), is_upper_bound)


def _games_of_duel(settings: Settings, manifest: Manifest, precision: float) -> Span | None:
    """None where no earlier run tells how far apart the two bots are."""
    share = earlier_meeting(settings.store, manifest)
    if share is None or share.low is None or share.high is None:
        return None
    ends = np.clip([share.low, share.high], _LEAST_SHARE, 1 - _LEAST_SHARE)
    low, high = np.log(ends / (1 - ends)) * ELO_PER_STRENGTH
    gaps = np.abs([*np.linspace(low, high), np.clip(0, low, high)])
    games = [likely_games(manifest, precision, gap) for gap in gaps]
    return Span(min(games), max(games)) if max(games) <= _TELLING_MEETING * min(games) else None


def _workers(settings: Settings) -> int:
    count = usable_cores() if settings.workers is None else max(1, settings.workers)
    return count if settings.address else min(count, usable_cores())


def _thinking(settings: Settings, bot: BotVersion, timings: Sequence[Timing]) -> float | None:
    """Seconds a decision."""
    key = bot_key(bot)
    if decisions := sum(each.decisions.get(key, 0) for each in timings):
        return sum(each.thinking.get(key, 0) for each in timings) / decisions
    return checked_thinking(settings.store, bot)


def _engine_seconds(timings: Sequence[Timing], workers: int, is_hosted: bool) -> Span:
    """A worker's time for a decision, beside the thinking. Starting up blurs it least in the quickest run."""

    def left_over(timing: Timing, start: float) -> float:
        spent = (timing.seconds - start) * workers - sum(timing.thinking.values())
        return spent / sum(timing.decisions.values())

    # Nothing is left over of a run that had more workers than the service.
    possible = [each for each in timings if left_over(each, 0) > 0]
    usual = _USUAL_IF_HOSTED if is_hosted else _USUAL_IF_BUILT_IN
    if not possible:
        return Span(usual.low, usual.low)
    alike = [each for each in possible if each.is_hosted or not is_hosted] or possible
    quickest = min(possible, key=lambda each: left_over(each, 0))
    is_telling = sum(quickest.decisions.values()) >= _TELLING_DECISIONS
    high = min(left_over(each, 0) for each in alike)
    if not any(sum(each.decisions.values()) >= _TELLING_DECISIONS for each in alike):
        high = min(high, usual.high)
    low = left_over(quickest, _START_SECONDS) if is_telling else 0
    return Span(min(max(low, usual.low), high), high)


def _likest(manifest: Manifest, timings: Sequence[Timing]) -> Timing:
    bots = set(map(bot_key, manifest.bots))

    def likeness(timing: Timing) -> tuple[bool, bool, float, int]:
        shared = len(bots & timing.decisions.keys()) / len(bots | timing.decisions.keys())
        return timing.players == manifest.players, timing.rules == manifest.rules, shared, timing.games

    return max(timings, key=likeness)


def _decisions_a_game(manifest: Manifest, timings: Sequence[Timing]) -> Span:
    likest = _likest(manifest, timings)
    measured = sum(likest.decisions.values()) / likest.games * manifest.players / likest.players
    has_other_bots = set(map(bot_key, manifest.bots)) != likest.decisions.keys()
    doubts = [_within(_UNLIKE) for differs in (has_other_bots, likest.players != manifest.players) if differs]
    # A rule that is a number, such as a target, may stretch a game by as much as it has changed.
    ratios = [
        value / before
        for name, value in manifest.rules.items()
        if isinstance(before := likest.rules.get(name), int) and before and value
    ]
    return _product(Span(measured * min([1, *ratios]), measured * max([1, *ratios])), *doubts)


def _basis(
    settings: Settings, manifests: Sequence[Manifest], timings: Sequence[Timing], is_upper_bound: bool
) -> str:
    games, first = sum(each.games for each in timings), manifests[0]
    sample = f"{counted(games, 'game')} in {counted(len(timings), 'earlier run')}"
    is_checked = any(all(bot_key(bot) not in each.decisions for each in timings) for bot in first.bots)
    workers = counted(_workers(settings), "worker")
    sentences = [f"This estimate is for {workers}. It comes from the speed of {sample}."]
    if is_checked:
        sentences.append("New bots were timed when they were checked.")
    pairs = [(manifest, _likest(manifest, timings)) for manifest in manifests]
    if any((manifest.players, manifest.rules) != (each.players, each.rules) for manifest, each in pairs):
        sentences.append("Those runs had other rules or another table size, so it is less certain.")
    if is_upper_bound:
        sentences.append("It is for two close bots. A duel ends much sooner if one is clearly better.")
    if settings.address and settings.workers is None:
        sentences.append("The cluster's size is not known here, so this machine's cores are counted.")
    return " ".join(sentences)


def seconds_left(seen: Sequence[tuple[float, int]], total: int) -> float | None:
    """At the pace between the first and the last of these times, each with the games that were done."""
    (start, before), (end, done) = seen[0], seen[-1]
    return (total - done) * (end - start) / (done - before) if done > before else None


def in_words(seconds: float) -> str:
    """To two figures at most."""
    units = ((2 * 86400, 86400, "days"), (7200, 3600, "h"), (120, 60, "min"), (0, 1, "s"))
    size, unit = next((size, unit) for least, size, unit in units if seconds >= least)
    count = max(1, round(seconds / size))
    return f"{round(count, 1 - int(math.log10(count))):,} {unit}"
