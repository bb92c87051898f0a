"""The stages of a tuning, on made-up games whose true strength is known."""

import numpy as np
import pytest

from sim.engine.outcomes import WHOLE_WIN
from sim.stats.gains import PairedWins
from sim.studies.bot_tuning.effects import measure_effects
from sim.studies.bot_tuning.ranges import Range
from sim.studies.bot_tuning.result import TunedParameter
from sim.studies.bot_tuning.tuner import Tuner
from sim.tournament.trials.playing import MOST_VARIANTS

X = Range("x", 1.0, 0.0, 10.0)
IDLE = Range("idle", 0.25, 0.0, 1.0)


class Games:
    """`elo` gives a candidate's strength. Candidates share their luck, unless `luck` tells them apart."""

    def __init__(self, elo, luck=lambda values: 0, seed=0):
        self.elo, self.luck, self.games, self.rng = elo, luck, 0, np.random.default_rng(seed)

    def __call__(self, candidates, deals):
        assert deals > 0
        assert len(candidates) <= MOST_VARIANTS
        self.games += deals * len(candidates)
        draws = {luck: self.rng.random(deals) for luck in dict.fromkeys(map(self.luck, candidates))}
        won = [draws[self.luck(each)] < 1 / (1 + 10 ** (-self.elo(**each) / 400)) for each in candidates]
        wins = PairedWins(len(candidates))
        wins.add(WHOLE_WIN * np.column_stack(won))
        return wins


def own_luck(values):
    return tuple(values.values())


def tuned(ranges, games, count=300_000, seed="1"):
    tuner = Tuner(ranges, seed, games)
    tuner.choose(count)
    return tuner


def test_it_finds_the_best_float_int_and_bool_and_confirms_the_true_gain():
    def elo(x, n, on):
        return -4 * (x - 7) ** 2 - 15 * abs(n - 3) + 40 * on

    tuner = tuned([X, Range("n", 8, 0, 9), Range("on", False, False, True)], Games(elo, own_luck), 10**6)
    assert tuner.best == {"x": pytest.approx(7, abs=0.7), "n": 3, "on": True}
    assert [type(value) for value in tuner.best.values()] == [float, int, bool]
    assert tuner.best["x"] == round(tuner.best["x"], 2)
    gain = tuner.confirm(100_000)
    assert gain.low < elo(**tuner.best) - elo(**tuner.start) < gain.high
    assert {effect.matters for effect in tuner.effects.values()} == {"yes"}


def test_an_idle_parameter_does_not_matter_and_keeps_its_start():
    tuner = tuned([X, IDLE], Games(lambda x, idle: -4 * (x - 7) ** 2))
    assert (tuner.best["idle"], tuner.effects["idle"].matters) == (0.25, "no")
    assert tuner.best["x"] == pytest.approx(7, abs=0.5)


def test_with_few_games_a_parameter_that_only_changes_the_luck_is_unclear():
    games = Games(lambda idle: 0, own_luck)
    said = [measure_effects([IDLE], {"idle": 0.5}, 2000, games)["idle"].matters for _ in range(1000)]
    assert said.count("unclear") >= 950
    assert "no" not in said


def test_luck_is_seldom_taken_for_a_gain():
    games = Games(lambda x, idle: 0, own_luck)
    gains = [tuned([X, IDLE], games, 2000, str(seed)).confirm(400) for seed in range(60)]
    assert sum(gain.is_above(0) for gain in gains) <= 3


def test_parameters_that_stand_in_for_each_other_are_not_both_put_back():
    def elo(x, y):
        return 100 * (max(x, y) > 3)

    for seed in "1234":
        assert elo(**tuned([X, X._replace(name="y")], Games(elo), 50_000, seed).best) == 100


def test_a_best_value_at_the_edge_is_reached_and_named_also_from_outside_the_range():
    span = X._replace(start=-5.0)
    tuner = tuned([span], Games(lambda x: 20 * x))
    assert tuner.best == {"x": 10.0}
    assert TunedParameter(span, 10.0, tuner.effects["x"]).edge == 10.0
    assert TunedParameter(span, 7.0, tuner.effects["x"]).edge is None


def test_a_start_that_nothing_beats_is_kept():
    tuner = tuned([X._replace(start=20.0)], Games(lambda x: 10 * x))
    assert (tuner.best, tuner.confirm(1000)[:3]) == ({"x": 20.0}, (0, 0, 0))


def test_dozens_of_parameters_are_tuned_and_each_is_measured():
    def elo(**values):
        return 300 - sum((value - 6) ** 2 for value in values.values()) / 2

    tuner = tuned([X._replace(name=f"x{n}") for n in range(30)], Games(elo), 10**6)
    assert elo(**tuner.start) < 0
    assert elo(**tuner.best) > 280
    assert len(tuner.effects) == 30


@pytest.mark.parametrize("count", [100, 101, 999, 12_345])
@pytest.mark.parametrize("parameters", [1, 3, 40])
def test_it_leaves_games_for_the_confirmation_however_few_it_has(count, parameters):
    games = Games(lambda **values: sum(values.values()) / parameters, own_luck)
    tuned([X._replace(name=f"x{n}") for n in range(parameters)], games, count)
    assert 0 < games.games <= 0.9 * count


def test_the_seed_fixes_the_search():
    first, again, other = (tuned([X], Games(lambda x: -50 * abs(x - 5)), 1000, seed).best for seed in "112")
    assert first == again != other


@pytest.mark.parametrize(
    ("span", "doubt", "value"),
    [
        (X, 0.2, 3.3),
        (X, 0.001, 3.333),
        (Range("x", 0.0, 0.0, 5000.0), 0.2, 1670.0),
        (Range("n", 0, 1, 6), 0.2, 3),
    ],
)
def test_an_answer_has_only_the_digits_that_the_search_can_tell(span, doubt, value):
    assert span.rounded_at(1 / 3, doubt) == value
