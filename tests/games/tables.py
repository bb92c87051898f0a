"""Ways to set up and play games in tests, for any game."""

import functools
import json
import random

import numpy as np
from scipy import stats

from sim.engine.jit import machine_code
from sim.engine.play import Fixtures, play_games
from sim.engine.position import Position, deal_key
from sim.players.builtin import inline_policy


def dealt(game, players, deal=0, **options):
    return Position.dealt(game, _record(game, players, tuple(options.items())), deal_key("tests", deal))


@functools.lru_cache(maxsize=64)
def _record(game, players, options):
    return game.options(**dict(options)).record(players)


def play(position, *moves):
    for move in moves:
        position.play(move)
    return position


def random_moves(position, seed):
    """Yields each move just before it is played."""
    choices = random.Random(seed)
    while position.legal:
        move = choices.choice(position.legal)
        yield move
        position.play(move)


def outcomes(game, bots, games, seed="tests", **options):
    """Of games between built-in bots in fixed seats."""
    numbers, seats = np.arange(games), np.tile(np.arange(len(bots)), (games, 1))
    rules, policies = game.options(**options).record(len(bots)), [inline_policy(game, bot) for bot in bots]
    played = play_games(game, rules, seed, Fixtures(numbers, numbers, seats), policies).outcomes
    assert not played["fault"].any()
    return played


def wins(played, seats):
    """For each game and seat, its share of the win."""
    won = (played["winners"][:, None] >> np.arange(seats)) & 1
    return won / won.sum(axis=1, keepdims=True)


def many_starts(game, players, count, **options):
    rules, states = game.options(**options).record(players), np.zeros(count, game.state_dtype)
    _starter(game)(states, rules, np.array([deal_key("tests", deal) for deal in range(count)], np.uint64))
    return states


@functools.cache
def _starter(game):
    start = game.start

    def start_all(states, rules, keys):
        for index in range(len(states)):
            start(states[index], rules[0], keys[index])

    arrays = map(machine_code.array, (game.state_dtype, game.rules_dtype, np.uint64))
    return machine_code.kernel(start_all, *arrays, tag=game.stamp)


def as_lists(value):
    return json.loads(json.dumps(value))


def fields(view):
    return as_lists({name: getattr(view, name) for name in view._fields})


def assert_within_four_errors(samples, figure, figure_games):
    """The figure is a mean over `figure_games`, so its error counts too."""
    error = samples.std(axis=0) * np.sqrt(1 / len(samples) + 1 / figure_games)
    assert np.all(np.abs(samples.mean(axis=0) - figure) <= 4 * error), (samples.mean(axis=0), figure, error)


def assert_drawn_evenly(draws, weights):
    """`weights` has every possible draw."""
    counts = dict.fromkeys(weights, 0)
    for draw in draws:
        counts[draw] += 1
    expected = np.array(list(weights.values())) * sum(counts.values()) / sum(weights.values())
    assert expected.min() >= 5
    assert stats.chisquare(list(counts.values()), expected).pvalue > 0.001
