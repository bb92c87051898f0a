import json

import pytest

import sim
from sim.replay import chances, coach
from sim.replay.record import GameRecord
from sim.replay.replayer import Replay, Step
from tests.cli.conftest import command  # noqa: F401
from tests.games.chip_trick.positions import GAME, table
from tests.games.tables import play

SLIPPING = """\
from sim import bot
from sim.games import dice216

@bot("chip-trick")
def busting(view, rng):
    room = 21 - sum(view.banked[0])
    if not view.hand and view.winner == 0 and view.legal[0] <= room < view.legal[-1]:
        print("slip")
        return view.legal[-1]
    return view.legal[0] if view.taking else view.legal[-1]

@bot("216")
def spurning(view, rng):
    met = [card for card in view.display if dice216.meets(view.dice, card)]
    if view.round == 1 and view.perfect and any(card.points >= 10 for card in met):
        print("slip")
        return dice216.reroll((0, 1, 2))
    return dice216.claim(max(met)) if met else view.legal[-1]
"""


@pytest.fixture(autouse=True)
def _less_effort(monkeypatch):
    monkeypatch.setattr(coach, "EFFORT", coach.EFFORT // 10)
    monkeypatch.setattr(chances, "EFFORT", chances.EFFORT // 10)


def last_take(others, move, monkeypatch):
    """Seat 0 has banked 12 points and takes 4 or 9, with the game at stake. `careful` would take the 4."""
    monkeypatch.setitem(vars(GAME), "coach", "careful")
    before = play(table([12], *others, banked=[(1, 3, 8)], tiles=(2, 2, 2)), 12, 4, 9)
    step = Step(1, before, play(before.copy(), move), 0, move, is_decision=True)
    return coach.review(
        Replay(GAME, GameRecord(0, 0, (0, 0, 0), None, {}), (), (step,), None), "seed"
    ).mistakes


def test_a_loss_is_judged_from_what_the_seat_knew(monkeypatch):
    """With the 4 it wins alone. The 9 leaves the 4 to seat 1, which then shares the win in 1 of 9 deals."""
    (unlucky,) = last_take(([4, 5, 2, 10], [9, 6, 7, 11]), 9, monkeypatch)
    (lucky,) = last_take(([4, 7, 11, 10], [9, 6, 5, 2]), 9, monkeypatch)
    assert lucky[1:] == unlucky[1:]
    assert (lucky.better, lucky.words) == (4, "takes red 4 and banks it")
    assert lucky.loss.low < 1 / 18 < lucky.loss.high < lucky.loss.low + 0.02


def test_a_move_is_not_marked_merely_because_the_coach_would_make_another(monkeypatch):
    """Seat 1 shows three blue chips here, so it is bust, and seat 0 wins alone with either chip."""
    assert last_take(([4, 2, 11, 10], [9, 6, 7, 5]), 9, monkeypatch) == ()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bot", "rules"),
    [("chip-trick", "busting", {"tiles_to_win": 1}), ("216", "spurning", {"target": 20})],
)
def test_a_planted_blunder_is_marked(command, tmp_path, game, bot, rules):  # noqa: F811
    (tmp_path / "slipping.py").write_text(SLIPPING)
    sim.run(game, [f"slipping.py:{bot}", "random"], games=60, seed=1, rules=rules, name="slips", workers=0)

    def replayed(index, *flags):
        return json.loads(command("replay", "slips", index, "--json", *flags)[1])

    index, slip = next(
        (index, step) for index in range(60) for step in replayed(index)["steps"] if "slip" in step["output"]
    )
    marks = replayed(index, "--coach")["coach"]["mistakes"]
    (mark,) = (mark for mark in marks if mark["number"] == slip["number"])
    assert mark["better"] in set(slip["legal"]) - {slip["move"]}
    assert 0.1 < mark["low"] < mark["loss"] <= mark["high"]

    own = [mark for mark in marks if mark["seat"] == slip["seat"]]
    assert replayed(index, "--coach", "--seat", slip["seat"])["coach"]["mistakes"] == own
    so_far = replayed(index, "--coach", "--seat", slip["seat"], "--move", slip["number"])
    marked = {mark["number"] for mark in so_far["coach"]["mistakes"]}
    assert slip["number"] in marked <= {step["number"] for step in so_far["steps"]}
    status, text, _ = command("replay", "slips", index, "--coach")
    assert status == 0
    assert (
        f"? Better: it {mark['words']}. Its own move lowered its chance to win by "
        f"{100 * mark['loss']:.1f} percentage points" in text
    )
    assert f"judging by {mark['samples']:,} imagined games." in text
