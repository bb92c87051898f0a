"""The quick way to call a plain bot must not be told from the ordinary one."""

import copy

import numpy as np
import pytest

from sim.engine.rng import Rng
from sim.engine.sample import sample_rows
from sim.engine.view import Field
from sim.games import get_game
from tests.players.table import GAME, KEYS, RULES, ask, lowest_moves, rows
from tests.support.local_policy import LocalPolicy


def policy_of(function, game=GAME, rules=RULES):
    return LocalPolicy(function, game, rules)


def fields_of(view):
    typed = {name: (getattr(view, name), type(getattr(view, name))) for name in view._fields}
    return typed, view.as_dict()


@pytest.mark.parametrize(("name", "players"), [("chip-trick", 2), ("chip-trick", 4), ("216", 1), ("216", 3)])
def test_every_field_reads_the_same_before_and_after_it_becomes_a_slot(name, players):
    game, seen = get_game(name), []
    rules = game.options().record(players)
    positions = sample_rows(game, rules, players, 1100)
    policy = policy_of(lambda view, _: seen.append(fields_of(view)) or view.legal[0], game, rules)
    policy.rows[:1100] = positions
    assert policy.decide(1100) == {}
    assert seen == [fields_of(view) for view in game.views(positions, rules)]


@pytest.mark.parametrize("keep", [lambda view: view, copy.copy, lambda view: lambda: view])
def test_a_view_that_the_bot_keeps_stays_as_it_was(keep):
    kept = []

    def bot(view, rng):
        if rng.random() < 0.3:
            kept.append((keep(view), view.table, view._row.tobytes() if len(kept) > 300 else None))
        return view.legal[0]

    policy = policy_of(bot)
    for first in range(0, 2000, 500):
        ask(policy, 500, first)
    chosen = [row for row in range(2000) if Rng._keyed(int(KEYS[row])).random() < 0.3]
    for (view, table, _), expected in zip(kept, GAME.views(rows()[chosen], RULES), strict=True):
        view = view() if callable(view) else view
        assert isinstance(view, GAME.view)
        assert (fields_of(view), table) == (fields_of(expected), expected.table)


@pytest.mark.parametrize("field", ["legal", "taking", "banked", "unknown"])
def test_a_view_stays_read_only(field):
    policy = policy_of(lambda view, _: setattr(view, field, view.taking) or view.legal[0])
    for _ in range(2):
        assert ["AttributeError" in fault.message for fault in ask(policy)[1].values()] == [True] * 40


def test_a_field_that_raises_where_no_bot_reads_it_costs_nothing(monkeypatch):
    def highest(table):
        return max(chip for chip in range(13) if table >> chip & 1)

    monkeypatch.setitem(GAME.view._fields, "winner", Field(highest))
    monkeypatch.setitem(GAME.view_reader(RULES).known, "winner", {})
    policy = policy_of(lambda view, _: view.legal[0] if not view.table or view.winner else None)
    assert [ask(policy) for _ in range(3)] == [(lowest_moves(40), {})] * 3


def draws_of(rng, count):
    found = []
    for turn in range(count):
        kind = (turn + count) % 4
        if kind == 0:
            found.append(rng.random())
        elif kind == 1:
            found.append(rng.randrange(10**turn + 1))
        else:
            found.append(rng.choice(range((3, 63, 7, 64, 12, 1, 1000)[(turn + count) % 7])))
    return found


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 6, 7, 600])
def test_the_rng_draws_what_an_ordinary_one_does(count):
    seen, decisions = [], 2000 if count < 10 else 5
    ask(policy_of(lambda view, rng: seen.append(draws_of(rng, count)) or view.legal[0]), decisions)
    assert seen == [draws_of(Rng._keyed(key), count) for key in KEYS[:decisions].tolist()]


def test_the_rng_can_be_copied_and_built_like_an_ordinary_one():
    def bot(view, rng):
        rng.random()
        twin = copy.deepcopy(rng)
        assert (twin.random(), type(rng)(7).random()) == (rng.random(), Rng(7).random())
        assert rng.choice(np.array([5])) == 5
        with pytest.raises(IndexError):
            rng.choice(())
        return view.legal[0]

    assert ask(policy_of(bot)) == (lowest_moves(40), {})
