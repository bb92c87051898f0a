"""`search` against simpler bots, and the forward model's speed."""

import time

import numpy as np
from scipy import stats

from sim import Rng
from sim.engine.play import Fixtures, play_games
from sim.engine.sample import sample_rows
from sim.games import get_game
from sim.players.builtin import builtin_decision, builtins, inline_policy
from tests.games.tables import wins

GAME, PLAYERS = get_game("chip-trick"), 3
RULES = GAME.options().record(PLAYERS)


def with_interval(by_deal):
    margin = stats.t.ppf(0.975, len(by_deal) - 1) * np.std(by_deal, ddof=1) / len(by_deal) ** 0.5
    return f"{100 * np.mean(by_deal):.1f}% ± {100 * margin:.1f}"


def measure():
    for rival, deals, target in (("careful", 500, "90%"), ("planner", 200, "")):
        games = np.arange(PLAYERS * deals)
        own = np.arange(PLAYERS) == (games % PLAYERS)[:, None]
        policies = [inline_policy(GAME, rival), inline_policy(GAME, "search")]
        played = play_games(GAME, RULES, "benchmark", Fixtures(games, games // PLAYERS, own), policies)
        by_deal = wins(played.outcomes, PLAYERS)[own].reshape(deals, PLAYERS).mean(axis=1)
        yield f"`search` against two `{rival}`", f"{with_interval(by_deal)}, {len(games):,} games", target

    rows, compiled = sample_rows(GAME, RULES, PLAYERS, 1000), builtin_decision(GAME, "search")
    started = time.process_time()
    for index in range(len(rows)):
        compiled.call(rows, index, RULES, index)
    yield "a decision of `search`", f"{(time.process_time() - started) / len(rows) * 1e3:.2f} ms", ""
    views, started = GAME.views(rows[::50].copy(), RULES), time.process_time()
    for view in views:
        builtins(GAME)["search"].function(view, Rng(1))
    yield "the same, uncompiled", f"{(time.process_time() - started) / len(views) * 1e3:.0f} ms", ""
