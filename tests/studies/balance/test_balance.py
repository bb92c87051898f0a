"""The balance lab finds what was planted, and little else."""

import math

import numpy as np
import polars as pl
import pytest

from sim.engine.outcomes import OUTCOME, Games
from sim.estimate import Estimate
from sim.games.chip_trick.game import GAME
from sim.games.dice216 import lab
from sim.games.dice216.decks.files import stand_in_deck
from sim.reports import balance as report
from sim.reports import seats as seats_report
from sim.stats import effort
from sim.stats.counting import summarise
from sim.stats.findings import Finding, Question
from sim.stats.grading import Grade, worst_first, z_for
from sim.stats.seating import seat_effects
from sim.stats.tallies import Tallies
from sim.store import Store
from sim.studies.balance.analysis import Balance
from sim.tournament.runner import PlayContext, start_run
from tests.games.tables import outcomes
from tests.support.plans import plan_run


def played(store, game, bots, games, name=None, **options):
    return start_run(
        plan_run(game, bots, Store(store), games=games, seed=1, **options), Store(store), name, PlayContext(0)
    )


@pytest.mark.parametrize("label", ["shows 1 2 4", "sum 10", "none of 2 3"])
def test_a_card_at_three_times_its_points_heads_the_findings(tmp_path, label):
    deck = stand_in_deck()
    cards = [
        {**dict(card), "points": card.points * (3 if card.label == label else 1)} for card in deck.objectives
    ]
    results = played(
        tmp_path, "216", "expert", 3000, rules={"deck": {"name": "planted", "objectives": cards}}
    )
    first, *others = report.findings(Balance(results))
    assert first.headline == f"The card “{label}” gives too many points"
    assert not [finding for finding in others if "too many points" in finding.headline]


def test_an_option_that_favours_the_first_seat_heads_the_findings(tmp_path):
    cards = [{"kind": "sum_at_least", "total": 9, "points": points} for points in (5, 10, 15, 20)]
    never_refilled = {"deck": {"name": "short", "objectives": cards}, "target": 4}
    results = played(tmp_path, "216", "hasty,tactician", 2000, players=4, rules=never_refilled)
    for bot in (None, "hasty"):
        assert report.verdict(Balance(results, bot)).headline.startswith("Seat 0 wins more often")


def test_at_most_5_of_100_fair_runs_report_a_seat_effect():
    """Three `lowest` each win exactly a third, by tests/games/chip_trick/figures.json."""
    numbers, seats, reported = np.arange(1000), np.zeros((1000, 3), np.int64), 0
    for seed in range(100):
        summary = summarise(Games(numbers, numbers, seats, outcomes(GAME, ["lowest"] * 3, 1000, str(seed))))
        reported += any(each.is_real for each in seat_effects(Tallies(summary.counts, z=z_for(3)), 3))
    assert reported <= 5


@pytest.mark.parametrize(("deals", "found"), [(99, 0), (100, 1)])
def test_a_seat_that_always_wins_is_found_once_there_are_enough_deals(deals, found):
    ends, numbers = np.zeros(deals, OUTCOME), np.arange(deals)
    ends["winners"] = 2
    counts = summarise(Games(numbers, numbers, np.zeros((deals, 2), np.int64), ends)).counts
    worst = worst_first(seat_effects(Tallies(counts, z=z_for(1)), 2))[0]
    assert worst.grade == (Grade.PROBLEM if found else Grade.TOO_FEW_GAMES)
    sentences = [str(seats_report.uneven(worst, False))] if worst.is_real else []
    said = (
        "Seat 1 wins more often than seat 0. Seat 1 wins 100.0% of the games and seat 0 wins 0.0%, "
        "a gap of 100.0 percentage points (87.6 to 100.0) (100 games)."
    )
    assert sentences == [said] * found


def test_a_gap_between_fixed_seats_is_not_put_down_to_the_seat(tmp_path):
    results = played(tmp_path, "chip-trick", "random,planner,random", 1000, fixed_seats=True)
    assert report.verdict(Balance(results)).detail.endswith(
        "Each bot kept its seat, so the cause may be the bots"
    )
    assert Balance(results, "planner").card[0].grade == Grade.NOT_MEASURED


@pytest.mark.parametrize(
    ("game", "bots", "players"), [("216", "hasty,nudger,random", 2), ("chip-trick", "planner,careful", 3)]
)
def test_luck_and_skill_equal_a_split_of_the_stored_games(tmp_path, game, bots, players):
    results = played(tmp_path, game, bots, 12_000, players=players)
    split, gain = Balance(results).luck_and_skill(), pl.col("win") - 1 / players
    games = results.games().collect().with_columns(lineup=pl.col("bot").sort().str.join().over("game"))
    games = games.with_columns(strength=gain.mean().over("lineup", "bot"))
    rest, whole = gain - pl.col("strength"), games.select((gain**2).mean()).item()
    pairs = games.group_by("deal", "seat").agg(
        alike=(rest.sum() ** 2 - (rest**2).sum()) / math.perm(players, 2)
    )
    assert split.skill.value == pytest.approx((games["strength"] ** 2).mean() / whole, abs=0.002)
    assert split.deal.value == pytest.approx(pairs["alike"].mean() / whole, abs=0.005)
    assert sum(part.value for part in split) == pytest.approx(1, abs=0.02)
    assert all(part.low <= part.value < part.high < part.value + 0.1 for part in split)


def test_between_bots_that_play_alike_the_deal_decides_everything(tmp_path):
    plan = plan_run("216", "hasty,thrifty", Store(tmp_path), games=600, seed=1)
    twins = plan.manifest.model_copy(update={"bots": plan.manifest.bots[:1] * 2})
    split = Balance(
        start_run(plan._replace(manifest=twins), Store(tmp_path), None, PlayContext(0))
    ).luck_and_skill()
    assert (split.deal.value, split.skill.value) == (1, 0)


def test_copies_of_one_bot_cannot_tell_luck_from_skill(tmp_path):
    assert Balance(played(tmp_path, "216", "hasty", 200)).luck_and_skill() is None


def test_other_table_sizes_are_the_runs_of_the_same_bots_and_rules(tmp_path):
    own = played(tmp_path, "216", "hasty", 20, "two")
    played(tmp_path, "216", "hasty", 20, "solo", players=1)
    played(tmp_path, "216", "hasty", 1, "a later trial", players=1)
    played(tmp_path, "216", "thrifty", 20, "other bots", players=3)
    played(tmp_path, "216", "hasty", 20, "other rules", players=4, rules={"target": 50})
    sizes = Balance(own).companions.table_sizes()
    assert {size: [each.name for each in runs] for size, runs in sizes.items()} == {
        1: ["solo", "a later trial"]
    }


def test_a_doubling_gains_the_elo_that_its_share_of_wins_implies():
    pairs = pl.DataFrame(
        [("deep_20", "deep_10", 0.64, 0.5, 1.0, 50.0, 25)],
        ["bot", "rival", "value", "low", "high", "count", "deals"],
        orient="row",
    )
    (found,) = effort.doublings(["deep_20", "deep_10", "other"], pairs)
    assert found == ("deep_10", "deep_20", Estimate(pytest.approx(99.95, abs=0.01), 0, None, 50, 25))
    assert effort.doubled_pairs(["entry_2", "entry_3", "entry_4"]) == []


def test_a_card_that_most_rolls_meet_is_listed_with_its_exact_odds(tmp_path):
    results = played(tmp_path, "216", "hasty", 3000, rules={"display": 1})
    (pair,) = [
        each
        for each in lab.priced_cards(Tallies(results.counts), stand_in_deck())
        if each.objective.label == "a pair"
    ]
    assert pair.chance_at_once == pytest.approx(90 / 216)
    # Alone on display, it is claimed where either of hasty's two rolls meets it.
    assert pair.claim_rate.low < 1 - (126 / 216) ** 2 < pair.claim_rate.high
    assert pair.wait.value == pytest.approx(1 / pair.claim_rate.value)


def test_a_games_lab_may_give_a_whole_sentence(tmp_path, monkeypatch):
    asked = Question(1, lambda tallies: [Finding("dice", "Sixes are rare (20 games).", 1)])
    monkeypatch.setattr(lab, "questions", lambda *_: [asked], raising=False)
    balance = Balance(played(tmp_path, "216", "hasty", 20))
    assert list(map(str, report.findings(balance))) == ["Sixes are rare (20 games)."]
