"""Grades follow the size of an effect, and a second bot says whether it depends on who plays."""

import itertools
import json
import shutil

import polars as pl
import pytest

from sim.errors import StoreError
from sim.estimate import Estimate
from sim.games.dice216 import lab
from sim.phrases import percent
from sim.reports import balance as report
from sim.reports import flaws
from sim.reports import seats as seats_report
from sim.stats.grading import CARDS, SEATS, Confirmation, Effect, Grade, Limits
from sim.store import Store
from sim.store.runs import RunFolder, run_names
from sim.studies.balance.analysis import Balance
from sim.studies.balance.companions import Companions
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, start_run
from tests.cli.conftest import command  # noqa: F401
from tests.studies.balance.test_balance import played
from tests.support.plans import plan_run

CARDS_OF = [{"kind": "sum_at_least", "total": 9, "points": points} for points in (5, 10, 15, 20)]
NEVER_REFILLED = {"deck": {"name": "short", "objectives": CARDS_OF}, "target": 4}


def gap(value, margin, deals=1000):
    return Effect(
        SEATS, "gap", 0, Estimate(value, value - margin, value + margin, deals, deals), Limits(0, 4, 8)
    )


@pytest.mark.parametrize(
    ("effect", "grade"),
    [
        (gap(2, 1), Grade.FINE),  # real, but small
        (gap(5, 1), Grade.WORTH_A_LOOK),
        (gap(9, 1), Grade.PROBLEM),
        (gap(9, 7), Grade.WORTH_A_LOOK),  # real, and perhaps small
        (gap(9, 10), Grade.TOO_FEW_GAMES),
        (gap(0, 9), Grade.TOO_FEW_GAMES),
        (gap(0, 1, deals=99), Grade.TOO_FEW_GAMES),
    ],
)
def test_a_grade_needs_both_size_and_evidence_in_either_direction(effect, grade):
    mirrored = effect._replace(size=effect.size.times(-1), limits=Limits(0, -4, -8))
    assert effect.grade == mirrored.grade == grade


@pytest.mark.parametrize(
    ("second", "outcome"),
    [
        (gap(15, 10), Confirmation.CONFIRMED),
        (gap(0, 3), Confirmation.DEPENDS),
        (gap(-20, 5), Confirmation.DEPENDS),
        (gap(1, 0.5), Confirmation.DEPENDS),  # real, but nothing that matters
        (gap(5, 10), Confirmation.NOT_YET),
        (None, Confirmation.NOT_YET),
    ],
)
def test_a_second_bot_confirms_a_finding_or_rules_it_out_or_cannot_tell(second, outcome):
    assert gap(20, 2).in_other_hands(second) == outcome


@pytest.mark.parametrize("game", ["chip-trick", "216"])
def test_three_games_are_too_few_for_every_topic(tmp_path, game):
    balance = Balance(played(tmp_path, game, "random", 3))
    assert {line.grade for line in balance.card} == {Grade.TOO_FEW_GAMES, Grade.NOT_MEASURED}
    assert report.summary(balance).headline == "There are too few games to tell whether the game is fair"


def judged(tmp_path, game, bots, games, seed):
    plan = plan_run(game, bots, Store(tmp_path), games=games, seed=seed)
    return Balance(start_run(plan, Store(tmp_path), None, PlayContext(0)))


@pytest.mark.parametrize("seed", [1, 7])
def test_the_card_the_seats_page_and_the_table_of_cards_agree(tmp_path, seed):
    balance = judged(tmp_path, "216", "tactician,nudger", 400, seed)
    lines = {line.topic: line for line in balance.card}
    assert flaws.line(balance, lines[SEATS]) == seats_report.verdict(balance.results)
    flagged = {card.row for card in lab.priced_cards(balance.sure, balance.options.deck) if card.flaw}
    assert flagged == {effect.which for effect in lines[CARDS].flaws}


def test_the_middle_seat_is_judged_like_the_others(tmp_path):
    balance = judged(tmp_path, "chip-trick", "planner", 16_000, 3)
    line = balance.card[0]
    assert {effect.which for effect in line.effects} == set(itertools.permutations(range(3), 2))
    assert flaws.line(balance, line) == seats_report.verdict(balance.results)
    wins = balance.results.games().group_by("seat").agg(pl.col("win").mean()).sort("win").collect()["seat"]
    assert line.effects[0].which == (wins[-1], wins[0])


def test_a_card_that_only_weak_bots_misprice_depends_on_who_plays(tmp_path):
    weak = played(tmp_path, "216", "random,hasty", 3000)
    assert report.weak_play(weak.manifest).endswith("may not hold for good players.")
    (pair,) = [each for each in Balance(weak).flaws if "“a pair”" in flaws.flaw(Balance(weak), each).headline]
    assert Balance(weak).retrial(pair).outcome == Confirmation.NOT_YET
    strong = played(tmp_path, "216", "expert", 4000)
    assert report.weak_play(strong.manifest) == ""
    assert Balance(weak).retrial(pair).outcome == Confirmation.DEPENDS


def test_alea_balance_confirms_a_planted_seat_and_plays_only_what_is_lacking(command, tmp_path):  # noqa: F811
    played(tmp_path / "results", "216", "hasty", 200, "mine", players=4, rules=NEVER_REFILLED)
    words = "balance", 216, "--like", "mine", "--games", 600, "--workers", 0, "--seed", 1, "--json"
    card = json.loads(command(*words, "--name", "card")[1])
    seats, *_, skill = card["report_card"]
    assert (card["strong_play"], seats["grade"], seats["confirmation"]) == (True, "a problem", "confirmed")
    assert seats["sentence"].startswith("Seat 0 wins more often than seat 3.")
    assert skill["grade"] == "fine"
    assert json.loads(command(*words)[1]) == card
    assert run_names(Store(tmp_path / "results")) == ["card", "card.skill", "card.tactician", "mine"]
    shutil.rmtree(RunFolder(Store(tmp_path / "results"), "card.skill").path)
    assert json.loads(command(*words, "--name", "again")[1])["report_card"] == card["report_card"]
    assert "again.skill" in run_names(Store(tmp_path / "results"))
    other_size = json.loads(command(*words, "--players", 2, "--name", "two")[1])
    assert (other_size["run"], other_size["strong_play"]) == ("two", False)
    assert "not of chip-trick" in command("balance", "chip-trick", "--like", "mine")[2]


def test_a_help_card_is_crowned_only_if_it_is_surely_the_best(tmp_path):
    balance = Balance(played(tmp_path, "216", "tactician", 400))
    assert lab.best_help(balance.sure).startswith("No help card surely gains most")


def test_a_share_is_never_written_as_if_it_could_pass_100_percent():
    assert str(percent(Estimate(0.7, 0.363, 0.92))) == "70.0% (36.3 to 92.0)"


def test_a_neighbour_that_cannot_be_read_is_passed_over(tmp_path):
    played(tmp_path, "216", "hasty", 20, "larger")
    played(tmp_path, "216", "hasty", 10, "smaller")
    played(tmp_path, "216", "search_2,search_4", 2, "graded")

    def read(folder):
        if folder.name in ("larger", "graded"):
            raise StoreError("It is damaged.")
        return Results(folder)

    companions = Companions(played(tmp_path, "216", "random", 10), read)
    assert companions.played_by("hasty").name == "smaller"
    assert companions.doublings() == ("", [])
