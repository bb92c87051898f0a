import copy
import importlib.util
import pickle
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import sim
from sim import AleaError
from sim.engine.position import Position, deal_key
from sim.games import game_names, get_game
from sim.pettingzoo import env, observations
from tests.games.chip_trick.positions import table
from tests.games.dice216.positions import easy, turn

ROOT = Path(__file__).parents[1]
TABLES = [(name, players) for name in game_names() for players in get_game(name).players]


# PettingZoo excuses only its own games, by name, for observations that come with a mask.
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array", "ignore:Observation space for each")
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_pettingzoos_own_tests_pass(name, players):
    api_test(env(name, players=players), num_cycles=100)
    seed_test(lambda: env(name, players=players), num_cycles=20)


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_it_plays_a_runs_deals_and_shows_what_a_batch_bot_gets(name, players):
    game, rules = get_game(name), {"tiles_to_win": 1} if name == "chip-trick" else {"target": 30}
    record, rng = game.options(**rules).record(players), np.random.default_rng(1)
    played = env(name, players=players, rules=rules)
    for deal in range(2):
        played.reset(seed=None if deal else 7)
        position, rows, shown, rewards = Position.dealt(game, record, deal_key("7", deal)), [], [], []
        for agent in played.agent_iter():
            while len(position.legal) == 1:
                position.play(position.legal[0])
            seen, reward, is_over, _, _ = played.last()
            assert tuple(np.flatnonzero(seen["action_mask"])) == position.legal
            if is_over:
                rewards.append(reward)
                played.step(None)
                continue
            assert (agent, reward) == (f"player_{position['seat']}", 0)
            rows.append(position.row())
            shown.append(seen["observation"])
            position.play(move := rng.choice(position.legal))
            played.step(move)
        assert rewards == [(seat in position.winners) / len(position.winners) for seat in range(players)]
        views = game.batch_views(np.concatenate(rows, dtype=game.row_dtype), record)
        assert np.array_equal(observations(name, views), shown)


def seen_in(position, seat):
    played = env(position.game.name, players=position["players"])
    played.reset()
    played.unwrapped._position, played.unwrapped._rules = position, position.rules
    return played.observe(f"player_{seat}")["observation"].tolist()


def test_a_waiting_agent_sees_its_own_hand_and_not_the_movers():
    first = table([4, 5, 1, 2], [6, 7, 3, 10], [8, 9, 11, 12])
    second = table([8, 9, 11, 12], [6, 7, 3, 10], [4, 5, 1, 2])
    assert [seen_in(first, seat) == seen_in(second, seat) for seat in range(3)] == [False, True, False]
    first, second = (turn(easy(1), hand=[card]) for card in (("flip", 0), ("set", 6)))
    assert [seen_in(first, seat) == seen_in(second, seat) for seat in range(2)] == [False, True]


@pytest.mark.parametrize("action", [0, 13, -1, None, 4.0, "4", np.array([4, 5])])
def test_an_illegal_action_is_refused_and_the_game_goes_on(action):
    played = env("chip-trick", render_mode="ansi")
    played.reset(seed=1)
    before = played.render()
    with pytest.raises(AleaError, match=r"player_0 cannot play .*allows"):
        played.step(action)
    assert played.render() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: env("chiptrick"), "Did you mean 'chip-trick'"),
        (lambda: env("216", players=7), "1 to 6 players"),
        (lambda: env("216", players="2"), "whole number"),
        (lambda: env("216", rules={"targt": 5}), "Did you mean 'target'"),
        (lambda: env("216", rules="target=5"), "must be a dict"),
        (lambda: env("216", render_mode="rgb_array"), "Choose from: ansi, human"),
        (lambda: observations("216", [1]), "views of a batch bot"),
        (lambda: observations("216", np.zeros(1, [("hand", int)])), "not views of 216"),
    ],
)
def test_bad_input_is_refused_in_a_line(call, message):
    with pytest.raises(AleaError, match=message):
        call()


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(AleaError, match=r"pip install '\.\[pettingzoo\]'"):
        sim.pettingzoo.env("216")


def test_the_example_learns_to_beat_random_as_a_confined_batch_bot(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["train.py", str(tmp_path / "learner"), "--games", "150"])
    runpy.run_path(ROOT / "examples/learner/train.py", run_name="__main__")
    bots = [tmp_path / "learner", "random"]
    board = sim.run("chip-trick", bots, games=600, seed=1, workers=0, results=tmp_path).leaderboard()
    assert board["bot"].to_list() == ["learner", "random"]
    assert board["elo_low"][0] > board["elo_high"][1]
    assert board["faults"].sum() == 0


def played_on(table, moves):
    """What the agents see and get, through the end of this deal and into the next ones."""
    rng, seen = np.random.default_rng(1), []
    for _ in range(moves):
        if not table.agents:
            table.reset()
        shown, reward, is_over, _, _ = table.last()
        seen.append((table.agent_selection, shown["observation"].tobytes(), reward, is_over))
        table.step(None if is_over else rng.choice(np.flatnonzero(shown["action_mask"])))
    return seen


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda table: pickle.loads(pickle.dumps(table))])
@pytest.mark.parametrize(("name", "rules"), [("chip-trick", {"tiles_to_win": 1}), ("216", {"target": 30})])
def test_a_copy_is_a_twin_that_plays_on_alike(name, rules, twin_of):
    original = twin_of(env(name, rules=rules))
    original.reset()
    played_on(original, 5)
    twin = twin_of(original)
    seen = played_on(twin, 150)
    assert seen == played_on(original, 150)
    assert any(is_over for *_, is_over in seen[:-10])
