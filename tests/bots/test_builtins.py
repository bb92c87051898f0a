import ast
import importlib
from pathlib import Path

import numpy as np
import pytest

from sim import Rng
from sim.engine.play import Fixtures, play_games
from sim.engine.sample import sample_rows
from sim.games import game_names, get_game
from sim.players.builtin import builtin_decision, builtins, inline_policy
from sim.stats.effort import doubled_pairs
from tests.games.chip_trick.test_contract import TestChipTrick as _ChipTrick
from tests.games.dice216.test_contract import Test216 as _Dice216
from tests.games.tables import wins

VARIANTS = {contract.game.name: contract.variants for contract in (_ChipTrick, _Dice216)}
SLOW_UNCOMPILED = {"search": 2, "search_16": 2, "search_2": 8}  # the decisions to compare at each table
BOTS = [(name, bot) for name in game_names() for bot in builtins(get_game(name))]
# They differ from the lowest grade by a number, and each takes seconds to compile.
HIGHER_GRADES = [
    (name, doubled) for name in game_names() for _, doubled in doubled_pairs(list(builtins(get_game(name))))
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "bot"), [each for each in BOTS if each not in HIGHER_GRADES])
def test_a_bot_makes_the_same_legal_move_plain_and_compiled_under_any_rules(name, bot):
    game = get_game(name)
    plain, compiled = builtins(game)[bot].function, builtin_decision(game, bot)
    for players in game.players:
        for variant in VARIANTS[name]:
            rules = game.options(**variant).record(players)
            rows = sample_rows(game, rules, players, SLOW_UNCOMPILED.get(bot, 40))
            for index, view in enumerate(game.views(rows, rules)):
                key = index * 0x9E3779B97F4A7C15 % 2**63
                assert compiled.call(rows, index, rules, key) == plain(view, Rng._keyed(key)) in view.legal


@pytest.mark.parametrize(
    ("name", "bot", "simpler"),
    [
        ("chip-trick", "careful", "random"),
        ("chip-trick", "ducker", "careful"),
        ("chip-trick", "planner", "careful"),
        ("216", "nudger", "hasty"),
        ("216", "tactician", "hasty"),
    ],
)
def test_a_bot_wins_more_than_its_share_among_simpler_ones(name, bot, simpler):
    game, games = get_game(name), np.arange(3000)
    policies = [inline_policy(game, simpler), inline_policy(game, bot)]
    for players in range(2, game.players.stop):
        own = np.arange(players) == (games % players)[:, None]
        played = play_games(
            game, game.options().record(players), "bots", Fixtures(games, games, own), policies
        )
        shares = wins(played.outcomes, game.seats(players))[:, :players]
        lead = shares[own] - shares.mean(axis=1)
        assert not played.outcomes["fault"].any()
        assert lead.mean() > 4 * lead.std() / np.sqrt(len(games))


@pytest.mark.parametrize(("name", "bot"), BOTS)
def test_a_bot_imports_only_what_any_author_may(name, bot):
    game = get_game(name)
    source = Path(builtins(game)[bot].function.__code__.co_filename).read_text("utf-8")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "sim":
            assert node.module in ("sim", game.package)
            assert {alias.name for alias in node.names} <= set(importlib.import_module(node.module).__all__)
