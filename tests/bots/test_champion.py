from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from bots.chip_trick import champion
from sim import Rng
from sim.engine.play import Fixtures, play_games
from sim.engine.sample import sample_rows
from sim.games.chip_trick import make_view
from sim.games.chip_trick.game import GAME
from sim.players.builtin import builtin_decision, inline_policy
from tests.games.tables import wins
from training.__main__ import COURSES
from training.learning import draw_rules

OPTIONS = [
    {},
    {"limit": 0},
    {"limit": 16},
    {"limit": 28},
    {"limit": 100},
    {"all_bust": "lowest"},
    {"red_first": "winner"},
    {"red_first": "nobody"},
    {"over_limit": "halved"},
    {"over_limit": "halved", "limit": 27},
    {"tiles_to_win": 1},
    {"tiles_to_win": 8},
]


def features_of(view):
    features = np.zeros(champion.WIDTH, int)
    return features[: champion.observe(view, features)[0]].tolist()


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("players", GAME.players)
def test_it_wins_more_than_its_share_against_planner_under_any_rules(players, options):
    games, policies = np.arange(360), [inline_policy(GAME, "planner"), inline_policy(GAME, "champion")]
    own = np.arange(players) == (games % players)[:, None]
    rules = GAME.options(**options).record(players)
    outcomes = play_games(GAME, rules, "champion", Fixtures(games, games, own), policies).outcomes
    shares = wins(outcomes, GAME.seats(players))[:, :players]
    lead = shares[own] - shares.mean(axis=1)
    assert not outcomes["fault"].any()
    assert lead.mean() > 3 * lead.std() / np.sqrt(len(games))


@pytest.mark.parametrize(
    ("table", "known", "best"),
    [
        ([12, 2, 3], [[], [1, 8], [10, 11]], 3),  # 18 ties with the next seat; after 2, that seat has 19
        ([12, 1, 11], [[], [2, 8], [3, 10]], 1),  # the only chip that is not bust
    ],
)
def test_its_last_take_earns_the_tile(table, known, best):
    view = make_view(hand=[], table=table, taking=True, banked=[[4, 5, 6], [7], [9]], known=known)
    assert {champion.champion(view, Rng(seed)) for seed in range(5)} == {best}


def test_a_longer_race_looks_like_one_to_three_tiles():
    hand = [1, 4, 5, 12]
    long = make_view(hand=hand, tiles=[8, 9, 2], round=20, rules={"tiles_to_win": 10})
    assert features_of(long) == features_of(make_view(hand=hand, tiles=[1, 2, 0], round=4))
    assert features_of(long) != features_of(make_view(hand=hand, tiles=[2, 1, 0], round=4))


def test_each_pair_of_rule_options_has_its_own_number():
    over = ({"all_bust": "highest"}, {"all_bust": "lowest"}, {"over_limit": "halved"})
    numbers = [
        champion.variant_of(make_view(hand=[1, 4, 5, 12], rules={**rule, "red_first": first}))
        for first in ("everyone", "winner", "nobody")
        for rule in over
    ]
    assert numbers == list(range(9))


def test_each_network_plays_the_rules_that_it_was_trained_on():
    rng = np.random.default_rng(0)
    for number, (_, course) in COURSES.items():
        rules = draw_rules(course, rng)[:60]
        row = sample_rows(GAME, rules[:1], course.players, 1)
        chosen = Counter(champion.network_for(GAME.views(row, rules[at : at + 1])[0]) for at in range(60))
        assert chosen[number] > 0
        assert all(other >= champion.STANDARD for other in chosen.keys() - {number})


def test_its_weights_are_small_and_its_compiled_code_can_be_kept():
    assert Path(champion.__file__).with_suffix(".npz").stat().st_size < 4_000_000
    assert builtin_decision(GAME, "champion").dump() is not None
