import subprocess
import sys

import numpy as np
import pytest

from sim import AleaError, BatchRng, Rng
from sim.engine.sample import sample_rows
from sim.games import chip_trick, dice216, get_game


def real_views(name, players, **options):
    game = get_game(name)
    rules = game.options(**options).record(players)
    return game.views(sample_rows(game, rules, players, 150), rules)


def fields(view, names):
    return {name: getattr(view, name) for name in names}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("red_first", ["everyone", "winner"])
def test_any_real_view_of_chip_trick_can_be_made_by_hand(players, red_first):
    for real in real_views("chip-trick", players, red_first=red_first):
        given = fields(real, ["hand", "taking", "banked", "known", "reds", "tiles", "round", "house"])
        is_whole = not real.history or not real.history[-1].taking
        table = [event.chip for event in real.history[-len(real.table) :]] if is_whole else real.table
        made = chip_trick.make_view(**given, table=table, players=players, rules={"red_first": red_first})
        same = [*given, "legal", "table", "winner", "unseen", "blues", "rules", *["leader"] * is_whole]
        assert fields(made, same) == fields(real, same)


@pytest.mark.parametrize("players", [1, 4])
def test_any_real_view_of_216_can_be_made_by_hand(players):
    names = ["dice", "display", "can_reroll", "help_cards", "help_discards", "help_counts", "scores", "seat"]
    for real in real_views("216", players):
        made = dice216.make_view(**fields(real, names), players=players, pile_size=len(real.pile))
        same = ["legal", "perfect", "house", "rules", *(name for name in names if name != "display")]
        assert fields(made, same) == fields(real, same)
        assert (repr(made.display), len(made.pile)) == (repr(real.display), len(real.pile))


def test_a_card_that_the_deck_lacks_can_be_displayed():
    view = dice216.make_view(dice=(6, 1, 2), display=[{"kind": "sum_is", "total": 9, "points": 77}])
    assert (view.dice, view.display[0].points) == ((1, 2, 6), 77)
    assert dice216.claim(view.display[0]) in view.legal
    assert dice216.PASS not in view.legal


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hand": (1, 2, 3)}, "the bot holds 4"),
        ({"hand": (1, 2, 3, 13)}, "from 1 to 12, not 13"),
        ({"hand": 7}, "needs a list"),
        ({"table": (4,)}, "chip 4 appears 2 times"),
        ({"table": (6, 7, 8)}, "up to 2 chips"),
        ({"taking": True}, "1 to 3 chips to take"),
        ({"banked": [(), (6, 7, 8, 9)]}, "round would be over"),
        ({"known": [(9,)]}, "not in the bot's hand"),
        ({"known": [(), (3, 6, 7, 8, 9)]}, "that seat holds 4"),
        ({"reds": (2, 4, 4)}, r"\(2, 2, 2\) would"),
        ({"tiles": (3,)}, "from 0 to 2"),
        ({"tiles": (0, 0, 0, 0)}, "4 entries for 3 seats"),
        ({"house": 1}, "players=2"),
        ({"rules": {"limt": 3}}, "Did you mean 'limit'"),
        ({"hand": (1, 2, 4), "taking": True, "table": (7, 8), "banked": [(), (), (3,)]}, "took a blue chip"),
    ],
)
def test_an_impossible_position_of_chip_trick_is_refused(given, message):
    with pytest.raises(AleaError, match=message):
        chip_trick.make_view(**{"hand": (1, 2, 4, 5), **given})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dice": (1, 2)}, "three faces"),
        ({"dice": (1, 2, 7)}, "from 1 to 6"),
        ({"display": []}, "1 to 8 cards"),
        ({"display": ["pair"]}, "is not an objective"),
        ({"display": [{"kind": "sum_is", "total": 2, "points": 1}]}, "from 3 to 18"),
        ({"help_cards": ["flop"]}, "is not a help card"),
        ({"help_cards": ["flip"] * 4}, "the help deck has 3"),
        ({"help_counts": (1, 0)}, "help_cards has 0"),
        ({"help_counts": (0, 31)}, "more than the 30"),
        ({"scores": (0, 101)}, "would be over"),
        ({"scores": (100,), "players": 1}, "would be over"),
        ({"seat": 2}, "from 0 to 1"),
    ],
)
def test_an_impossible_position_of_216_is_refused(given, message):
    with pytest.raises(AleaError, match=message):
        dice216.make_view(**{"dice": (1, 2, 3), **given})


def test_small_seeds_give_even_first_draws_in_both_kinds_of_rng():
    draws = [Rng(seed).randrange(4) for seed in range(1000)]
    assert np.abs(np.bincount(draws, minlength=4) - 250).max() < 4 * np.sqrt(1000 * 3 / 16)
    assert BatchRng(range(1000)).randrange(4).tolist() == draws


def test_importing_a_game_loads_no_pydantic_and_making_a_view_no_numba():
    script = """if True:
        import sys
        from sim.games import chip_trick, dice216
        assert "pydantic" not in sys.modules
        chip_trick.make_view(hand=(1, 2, 4, 5)), dice216.make_view(dice=(1, 2, 3))
        assert "numba" not in sys.modules
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
