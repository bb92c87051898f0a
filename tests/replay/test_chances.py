import json
from dataclasses import replace

import numpy as np
import pytest

import sim
from sim.engine.faults import Fault, FaultKind
from sim.engine.rollouts import shares_by_seat
from sim.estimate import Estimate
from sim.players.builtin import inline_policy
from sim.replay import chances, coach
from sim.replay.chances import Outlooks, chances_in, imagine_outlooks
from sim.replay.record import Forfeit
from sim.replay.replayer import Replayer
from sim.reports.charts.chances import chances_chart
from tests.cli.conftest import command  # noqa: F401
from tests.games.chip_trick.positions import GAME, table
from tests.games.tables import play

GAMES = 120


@pytest.fixture(autouse=True)
def _less_effort(monkeypatch):
    monkeypatch.setattr(chances, "EFFORT", chances.EFFORT // 10)
    monkeypatch.setattr(coach, "EFFORT", coach.EFFORT // 100)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("chances")


@pytest.fixture(scope="module")
def replays(store):
    """Between the bots that also play the imagined games, each on a deal of its own."""
    table = {"rules": {"tiles_to_win": 1}, "fixed_seats": True}
    run = sim.run("chip-trick", ["planner"] * 3, GAMES, seed=1, name="a", workers=0, results=store, **table)
    with Replayer(run._results.folder) as replayer:
        return [replayer.replay(index) for index in range(GAMES)]


def made_up(replay, chance_at):
    """Seat 0's chance at each move, give or take 0.05. The others share the rest."""

    def around(value):
        return Estimate(value, value - 0.05, value + 0.05, 400)

    values = {step.number: chance_at(step.number) for step in replay.steps}
    return Outlooks("planner", 400, {at: (around(x), *[around((1 - x) / 2)] * 2) for at, x in values.items()})


def test_every_seat_gets_its_exact_share():
    """With the 4, seat 0 wins alone. The 9 lets seat 1 share the win in 1 of 9 deals."""
    hands = [12], [4, 5, 2, 10], [9, 6, 7, 11]
    position = play(table(*hands, banked=[(1, 3, 8)], tiles=(2, 2, 2)), 12, 4, 9)
    given = GAME, position.row(), position.rules, inline_policy(GAME, "careful"), np.arange(20_000)
    assert (shares_by_seat(*given) == [1, 0, 0]).all()
    assert shares_by_seat(*given, move=9).mean(axis=0) == pytest.approx([17 / 18, 1 / 18, 0], abs=0.005)


def test_the_chances_come_true_as_often_as_they_say(replays):
    pairs = []
    for replay in replays:
        *line, end = chances_in(replay, imagine_outlooks(replay, "seed")).by_seat[0]
        pairs.append((line[len(line) // 3].estimate.value, end.estimate.value))
    said, won = np.array(pairs).T
    for group in (said < 0.33, said >= 0.33):
        error = np.sqrt((said * (1 - said))[group].sum())
        assert abs((won - said)[group].sum()) < 3 * error
    assert ((won - said) ** 2).mean() < 0.7 * won.var()


def test_one_seats_chances_add_up_and_use_only_its_own_views(replays):
    whole = replays[0]
    outlooks = imagine_outlooks(whole, "seed")
    seen = chances_in(whole.seen_by(1), outlooks)
    for moment in zip(*seen.by_seat, strict=True):
        assert sum(chance.estimate.value for chance in moment) == pytest.approx(1)
    for _, chance in seen.by_seat[1][:-1]:
        assert chance.low <= chance.value <= chance.high > chance.low
        assert chance.occasions == seen.games

    dealt_otherwise = tuple(
        step if step.seat == 1 else step._replace(before=replays[1].steps[0].before) for step in whole.steps
    )
    other = imagine_outlooks(replace(whole, steps=dealt_otherwise), "seed")
    assert other != outlooks
    assert chances_in(whole.seen_by(1), other) == seen


@pytest.mark.parametrize(("fall", "is_turn"), [(0.19, False), (0.21, True)])
def test_a_turning_point_is_a_change_well_beyond_both_margins(replays, fall, is_turn):
    replay = replays[0].seen_by(0)
    own = [step.number for step in replay.steps if step.seat == 0]
    outlooks = made_up(replay, lambda number: 0.6 - fall * (number > own[2]))
    turns = chances_in(replay, outlooks, range(len(replay.steps))).turning_points
    assert [(turn.seat, turn.numbers) for turn in turns] == [(0, range(own[2], own[3]))] * is_turn


def test_a_fall_and_the_rises_that_go_with_it_are_one_turning_point(replays):
    outlooks = made_up(replays[0], lambda number: 0.9 if number < 9 else 0.1)
    (turn,) = chances_in(replays[0], outlooks, range(len(replays[0].steps))).turning_points
    assert (turn.seat, 8 in turn.numbers) == (0, True)


def test_the_chances_stop_at_a_fault(replays):
    whole = replays[0]
    steps = [*whole.steps[:7], whole.steps[7]._replace(fault=Fault(FaultKind.EXCEPTION)), *whole.steps[8:]]
    outcome = whole.outcome._replace(faults=(Forfeit(FaultKind.EXCEPTION, 2), None, None))
    lines = chances_in(replace(whole, steps=steps, outcome=outcome), made_up(whole, lambda _: 0.5)).by_seat
    assert sorted(chance.number for line in lines for chance in line) == list(range(1, 8))


def test_a_long_game_gets_fewer_chances_rather_than_more_effort(replays, monkeypatch):
    monkeypatch.setattr(chances, "EFFORT", 5000)
    outlooks = imagine_outlooks(replays[0], "seed")
    assert 3 <= len(outlooks.by_move) < len(replays[0].steps) / 2


def test_a_name_in_the_chart_stays_text(replays):
    shown = chances_in(replays[0], made_up(replays[0], lambda _: 0.5))
    figure = chances_chart(shown, ["<a href=x>", "b", "c"], ["#0072B2"] * 3, 1, 30)
    assert (figure.data[2].name, "<a " in str(figure.to_dict())) == ("&lt;a href=x&gt;", False)


def test_the_coach_names_the_turning_points_in_words_and_json(command, replays, store):  # noqa: F811
    words = "replay", "a", 0, "--coach", "--results", store
    told = json.loads(command(*words, "--json")[1])
    text, turns = command(*words)[1], told["chances"]["turning_points"]
    assert turns
    for turn in turns:
        assert turn["words"] in text
        assert f"from {turn['before']['chance']:.0%} (" in turn["words"]
        assert turn["after"] in told["chances"]["by_seat"][turn["seat"]]
    assert f"{turns[0]['before']['samples']:,} imagined games, with planner playing on" in text
    ends = [line[-1]["chance"] for line in told["chances"]["by_seat"]]
    assert np.flatnonzero(ends).tolist() == told["winners"]
    so_far = json.loads(command(*words, "--move", 5, "--json")[1])["chances"]["by_seat"]
    assert sorted(chance["number"] for line in so_far for chance in line) == [1, 2, 3, 4, 5]
