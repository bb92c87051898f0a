"""A game declares what its built-in bots are."""

from dataclasses import replace

import pytest

from sim import BotLoadError
from sim.games import get_game
from sim.players.builtin import builtins


def quick(game):
    return [name for name, each in builtins(game).items() if each.is_quick]


def test_the_quick_bots_are_those_that_the_game_declares():
    assert quick(get_game("216")) == ["nudger", "tactician", "random", "hasty", "thrifty"]
    assert quick(replace(get_game("216"), quick_bots=("random", "expert"))) == ["expert", "random"]


@pytest.mark.parametrize("name", ["216", "chip-trick"])
def test_without_a_declaration_they_are_those_of_two_files(name):
    assert quick(replace(get_game(name), quick_bots=None)) == quick(get_game(name))


@pytest.mark.parametrize("field", ["quick_bots", "search_levels"])
def test_a_declared_bot_must_exist(field):
    with pytest.raises(BotLoadError, match="names a bot serach_2, but"):
        builtins(replace(get_game("216"), **{field: ("serach_2",)}))
