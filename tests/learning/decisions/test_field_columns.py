"""Kinds of field that neither of Alea's own games has."""

import dataclasses
from enum import IntEnum
from typing import NamedTuple

import pytest

from sim.engine.sample import sample_rows
from sim.engine.view import Field, View
from sim.errors import AleaError
from sim.games import get_game
from sim.learning.decisions.columns import Columns
from sim.learning.decisions.fields import FieldColumn

NAMES = ("é", "", "賢い and a long text", "🎲")


class Side(IntEnum):
    LEFT, RIGHT = 1, 2


class Pair(NamedTuple):
    share: float
    name: str


class Unusual(View):
    legal = Field(lambda legal: legal)
    seat = Field(lambda seat: seat + 1)
    score = Field(lambda events: Pair(events / 4, NAMES[events % 4]) if events % 3 else None)
    side = Field(lambda taking: Side.LEFT if taking else Side.RIGHT)
    mixed = Field(lambda leader, round: (leader, 7, round if leader else None))
    column = Field(lambda tiles: tiles)


def game_with(view, monkeypatch):
    """Nothing is kept, since the game's stamp does not cover this file."""
    monkeypatch.setattr("sim.engine.jit.code_cache.read", lambda _: None)
    monkeypatch.setattr("sim.engine.jit.code_cache.write", lambda *_: None)
    return dataclasses.replace(get_game("chip-trick"), name=view.__name__, view=view)


def test_columns_equal_the_views_and_give_way_to_the_tables_own_names(monkeypatch):
    rules = get_game("chip-trick").options().record(3)
    rows, game = sample_rows(get_game("chip-trick"), rules, 3, 300), game_with(Unusual, monkeypatch)
    views = [view.as_dict() for view in game.views(rows, rules)]
    for name in [*Unusual._fields][1:]:
        assert FieldColumn(game, rules, name).of(rows).to_list() == [view[name] for view in views]
    assert {"seat", "view_seat", "score", "view_score"} < set(Columns(game, rules, ["a"], False).schema)


def test_a_field_that_fits_no_column_is_named(monkeypatch):
    class Odd(View):
        legal = Field(lambda legal: (legal, "text"))

    with pytest.raises(AleaError, match="field `legal`"):
        Columns(game_with(Odd, monkeypatch), None, ["a"], False)
