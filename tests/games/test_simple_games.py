"""`alea new-game` and `alea check-game`, as a designer meets them."""

import json
from pathlib import Path

import polars as pl
import pytest

import sim
from sim.games import get_game
from sim.replay.replayer import Replayer
from sim.stats import paired
from sim.stats.tallies import Tallies
from tests.cli.conftest import command  # noqa: F401
from tests.games.tables import dealt

FAULTY = """
from sim import bot

@bot("{game}")
def faulty(view, rng):
    return view.legal[0] if view.round < 3 else -1
"""


@pytest.fixture
def written(command, tmp_path, monkeypatch):  # noqa: F811
    """Each game needs a name of its own, since this process keeps what it has imported."""

    def write(name, old="", new="", file="game.py"):
        assert command("new-game", name)[0] == 0
        path = tmp_path / name / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        monkeypatch.setenv("ALEA_GAMES", str(tmp_path / name))
        return name

    return write


@pytest.mark.slow
def test_a_game_in_which_the_lowest_score_wins_is_counted_that_way(written, command, tmp_path):  # noqa: F811
    name = written("golf", "lower_wins=False", "lower_wins=True")
    status, text, _ = command("check-game", name)
    assert (status, "Only a bot's own seat sees: hand." in text) == (0, True)
    position = dealt(get_game(name), 3)
    view = position.view()
    assert (list(view.hand), view.hand_size, view.played) == (position["hand"][0], 5, (0, 0, 0))
    assert view.legal == tuple(sorted(filter(None, view.hand)))

    (tmp_path / "faulty.py").write_text(FAULTY.format(game=name))
    run = sim.run(name, ["random", "thrifty", "faulty.py"], games=300, seed=1, workers=0)
    rivals = run.games().filter(~pl.col("fault")).collect()
    assert rivals.select((pl.col("win") > 0) == (pl.col("score") == pl.col("score").min().over("game")))[
        "win"
    ].all()

    forced = sim.run(name, ["random", "faulty.py"], games=30, rules={"hand_size": 1}, workers=0)
    assert (forced.report()["complete"], forced.leaderboard()["decisions"].sum()) == (True, 0)

    sweep = sim.sweep(name, {"head_start": [0, 1]}, bots=["random"], games=60, seed=1, workers=0, name="s")
    first = sweep.report()["variants"][0]
    measures = {each["measure"]: each["value"] for each in first["measures"]}
    scores = sim.open_run("s.0").games().group_by("game").agg(pl.col("score").sort()).collect()["score"]
    lowest, next_lowest = (scores.list.get(place).mean() for place in (0, 1))
    tallies = Tallies(sim.open_run("s.0")._results.counts)
    assert measures[paired.WINNING_SCORE] == tallies.mean("top_score").value == pytest.approx(lowest)
    assert measures[paired.MARGIN] == tallies.mean("margin").value == pytest.approx(next_lowest - lowest)
    with Replayer(sim.open_run("s.0")._results.folder) as replayer:
        games = [replayer.replay(number) for number in range(60)]
    halfway = [(game.steps[5].after.scores, game.outcome.winners) for game in games]  # after two rounds
    behind = sum(any(scores[seat] > min(scores) for seat in winners) for scores, winners in halfway)
    assert tallies.share("comeback").value == pytest.approx(behind / 60)
    assert first["warnings"] == []


@pytest.mark.slow
def test_a_lowest_score_that_wins_without_lower_wins_is_reported(written, command):  # noqa: F811
    unsaid = "    apply=apply,\n)\nimport dataclasses\nGAME = dataclasses.replace(GAME, lower_wins=False)\n"
    name = written("unsaid", "    apply=apply,\n)\n", unsaid)
    path = Path(name) / "game.py"
    path.write_text(path.read_text().replace("    lower_wins=False,", "    lower_wins=True,"))
    status, text, _ = command("check-game", name)
    assert (status, "the lowest score won. Give the game lower_wins=True." in text) == (1, True)
    text = command("run", name, "--bots", "random", "--games", 50, "--workers", 0, "--json")[1]
    assert "Give the game lower_wins=True" in json.loads(text)["warnings"][0]


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("typo", "= rules.head_start", "= rules.headstart", "game.py, line 16: there is no `headstart`"),
        ("syntax", "= rules.head_start", "= = 1", "game.py, line 16: SyntaxError"),
        ("crowd", "range(2, 5)", "range(2, 6)", "line 15: IndexError"),
        ("endless", "state.over = True", "pass", "has no legal move, but the game is not over"),
        ("unset", "state.over = True", "state.done = True", "state.done, which the state does not have"),
        ("debt", "+= state.prize", "-= state.prize", "none may be negative"),
        ("long", "lower_wins=False", "most_moves=5", "not over after 5 moves"),
        ("twice", '"deck": CARDS', '"prize": 1', "The name 'prize' is used twice"),
        ("wide", "range(1, CARDS + 1)", "range(100)", "moves cannot be range(0, 100)"),
        ("order", "option(5, 1,", "option(1, 5,", "the default, the least, the most"),
    ],
)
def test_a_mistake_is_told_in_plain_words(written, command, name, old, new, said):  # noqa: F811
    status, text, errors = command("check-game", written(name, old, new))
    assert status in (1, 2)
    assert said in text + errors


def test_rules_that_do_not_compile_name_their_line_and_leave_the_runs_name_free(written, command, tmp_path):  # noqa: F811
    name = written("lists", "= rules.head_start", "= len([*state.deck, 1])")
    status, _, errors = command("run", name, "--bots", "random", "--workers", 0, "--name", "mine")
    assert (status, len(errors.splitlines())) == (2, 2)
    assert errors.startswith("alea: lists/game.py, line 16: this cannot be compiled: ")
    assert not (tmp_path / "results/runs/mine").exists()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["new-game", "My Game"], "small letters"),
        (["new-game", "chip_trick"], "Alea has a game called chip-trick"),
        (["new-game", "taken"], "exists already"),
        (["check-game", "taken"], "has no __init__.py"),
        (["check-game", "nowhere"], "is not a folder"),
    ],
)
def test_a_wrong_name_or_folder_is_refused(command, tmp_path, words, said):  # noqa: F811
    (tmp_path / "taken").mkdir()
    status, _, errors = command(*words)
    assert (status, said in errors) == (2, True)
    assert [path.name for path in tmp_path.rglob("*")] == ["taken"]
