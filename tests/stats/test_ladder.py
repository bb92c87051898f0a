"""What a provisional rating allows for."""

import itertools
import math

import polars as pl
import pytest

from sim.stats.ladder import _unevenness


def unevenness(lineups, field):
    frame = pl.DataFrame(list(lineups), ["bot_0", "bot_1", "bot_2"], orient="row")
    return _unevenness(frame.with_columns(weight=2.5), field)


def test_bots_that_all_met_evenly_need_no_allowance():
    assert unevenness(itertools.combinations(range(5), 3), "abcde") == pytest.approx(
        dict.fromkeys("abcde", 0)
    )


def test_a_lot_skews_the_rivals_of_the_newcomer_and_of_those_who_were_drawn_or_passed_over():
    found = unevenness([*itertools.combinations(range(4), 3), (0, 1, 4)], "abcde")
    drawn, passed_over, newcomer = (found[bot] for bot in "ace")
    assert newcomer == pytest.approx(math.sqrt(1 / 2 - 1 / 4))  # the error of a sample of 2 among 4
    assert passed_over == pytest.approx(math.sqrt(1 / 3 - 1 / 4))
    assert drawn == pytest.approx(math.hypot(3 / 8 - 1 / 4, 1 / 8 - 1 / 4))


def test_the_house_is_no_rival_and_a_bot_without_games_is_no_error():
    assert unevenness([(0, 1, 2)], "ab") == {"a": 0, "b": 0}
    assert unevenness([(0, 1, 2)], "abcd")["d"] == 0
