"""A planted goal is met, and an impossible one is called so."""

import json

import pytest

from sim.games import get_game
from sim.studies.rule_search.space import Space
from tests.cli.conftest import command  # noqa: F401

QUICK = "--workers", 0, "--seed", 1, "--json"


@pytest.fixture
def search(command):  # noqa: F811
    def call(*words):
        status, text, errors = command("find-rules", *words, *QUICK)
        assert status == 0, errors
        return json.loads(text)

    return call


def test_a_length_that_only_one_value_gives_is_found(search):
    """With one tile to win, a game is one round. With two it is never fewer than two."""
    found = search(
        "chip-trick", "--rounds", "0.5-1.5", "--vary", "tiles_to_win=1-6", "--games", 300, "--bots", "lowest"
    )
    best, *others = found["best"]
    assert (found["reached"], best["changes"], best["confirmation"]) == (
        True,
        {"tiles_to_win": 1},
        "confirmed",
    )
    assert [each["goal"] for each in (found["present"], *others)] == ["missed"] * 3
    assert found["side_effects"] == "These games show no other large change."
    assert "not all known to be strong" in found["warnings"][0]


def test_a_planted_solo_win_rate_is_met_on_deals_that_the_search_never_saw(search, command):  # noqa: F811
    def solo_wins(help_cards):
        words = "run", 216, "--players", 1, "--bots", "tactician", "--rule", f"starting_help={help_cards}"
        return json.loads(command(*words, "--games", "20k", *QUICK)[1])["seats"][0]["win_share"]

    planted = 100 * solo_wins(8)
    goal = "--solo-wins", f"{planted - 2.5:.1f}-{planted + 2.5:.1f}"
    found = search(216, *goal, "--vary", "starting_help=0,2,4,8,12", "--games", 6000, "--bots", "tactician")
    assert (found["reached"], found["best"][0]["changes"], found["players"]) == (
        True,
        {"starting_help": 8},
        1,
    )
    assert found["best"][0]["measures"]["solo_wins"]["value"] != planted / 100


def test_an_impossible_goal_is_called_so(search):
    found = search(
        "chip-trick", "--rounds", "50-60", "--vary", "tiles_to_win=1-3", "--games", 200, "--bots", "lowest"
    )
    assert not found["reached"]
    assert found["verdict"].startswith("No rules reach the goal, among the 2 sets of rules tried.")


def test_rules_that_reach_the_goal_already_are_left_alone(search):
    found = search("chip-trick", "--even-seats", "--games", "20k", "--bots", "lowest")
    assert (found["reached"], found["best"], found["games"]) == (True, [], 20_000 + 4002)


def test_a_large_space_is_covered_coarsely_with_its_ends_and_the_present_values():
    game = get_game("216")
    space = Space(game, game.options(), {})
    points, _ = space.coarse(240, "seed")
    assert [axis.name for axis in space.axes] == ["target", "perfect_bonus", "display", "starting_help"]
    assert 100 < len(points) <= 240 < space.size
    for at, axis in enumerate(space.axes):
        assert {0, axis.present, len(axis.values) - 1} <= {point[at] for point in points}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "A search needs a goal. Give --even-seats, --rounds"),
        (["--rounds", "8-6"], "--rounds cannot be '8-6'"),
        (["--solo-wins", "50"], "has no solo game"),
        (["--even-seats", "--vary", "limt=20"], "Did you mean 'limit'?"),
        (["--even-seats", "--vary", "limit=15-300"], "Rule limit cannot be 300"),
        (["--even-seats", "--vary", "red_first=sometimes"], "Rule red_first cannot be"),
    ],
)
def test_a_wrong_wish_is_refused_before_any_game(command, words, said):  # noqa: F811
    status, _, errors = command("find-rules", "chip-trick", *words)
    assert (status, said in errors) == (2, True)
