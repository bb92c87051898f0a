import numpy as np

from sim.engine.play import Fixtures, play_games
from sim.games import get_game
from sim.games.chip_trick import make_view
from sim.players.builtin import builtin_decision, inline_policy
from tests.games.tables import wins

GAME = get_game("chip-trick")


def test_it_wins_most_games_against_careful_at_every_table_size():
    policies, games = [inline_policy(GAME, "careful"), inline_policy(GAME, "search")], np.arange(36)
    for players in GAME.players:
        own = np.arange(players) == (games % players)[:, None]
        rules = GAME.options().record(players)
        played = play_games(GAME, rules, "search", Fixtures(games, games, own), policies).outcomes
        assert not played["fault"].any()
        assert wins(played, GAME.seats(players))[:, :players][own].mean() > 0.75


def test_it_goes_high_where_all_are_bust_and_the_highest_total_earns_the_tile():
    view = make_view(hand=(), table=(12, 4, 9), taking=True, banked=[(3, 8, 11)], rules={"limit": 0})
    search = builtin_decision(GAME, "search")
    assert {search.call(view._row, 0, view._rules, key) for key in range(5)} == {9}
