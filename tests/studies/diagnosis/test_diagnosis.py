"""A diagnosis finds what a bot does wrong, prices it rightly, and shows it."""

import json
import math
import runpy
import shlex

import numpy as np
import pytest
from typer.testing import CliRunner

import sim
from sim.cli.app import app
from sim.engine.coaching.situations import Disagreements, Situation
from sim.estimate import Estimate
from sim.games import chip_trick, dice216, get_game
from sim.reports.diagnosis import verdict
from sim.stats.gains import PairedWins
from sim.store import Store
from sim.studies.diagnosis.playing import diagnose
from sim.studies.diagnosis.suspects import Suspects
from sim.tournament.runner import PlayContext
from sim.tournament.schedule import Trial
from sim.tournament.trials.plan import plan_trials
from sim.tournament.trials.playing import Ledger
from sim.tournament.trials.request import TrialRequest
from tests.support.bot_files import CAREFUL, write_bot

CHIPS, DICE = get_game("chip-trick"), get_game("216")
HASTY = """\
from sim.games.dice216 import PASS, claim, meets, reroll
met = [(card.points, claim(card)) for card in view.display if meets(view.dice, card)]
return max(met)[1] if met else reroll((0, 1, 2)) if view.can_reroll else PASS"""
PAIR, SIXES = {"kind": "pair", "points": 5}, {"kind": "contains", "faces": (6, 6), "points": 9}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sorted_as(game, view, move, better):
    own = game.module("situations")
    found = Disagreements.of(game, view._row, view._rules, np.array([move]), np.array([better]))
    sides = [side for pair in own.CIRCUMSTANCES for side in pair]
    holding = [side for side, holds in zip(sides, found.circumstances[0], strict=True) if holds]
    return own.KINDS[found.kinds[0]], holding[-1], own.contrasts(view, move, better)[0]


@pytest.mark.parametrize(
    ("position", "moves", "kind", "is_bust", "contrast"),
    [
        ({"hand": (2, 5, 7, 11)}, (11, 5), "leading", True, "lead a high blue chip where a red chip"),
        (
            {"hand": (1, 2, 7, 9), "table": (8,)},
            (9, 7),
            "following",
            False,
            "play a chip that beats the table",
        ),
        (
            {"hand": (1, 2, 5), "table": (4, 7, 12)},
            (7, 4),
            "banking",
            False,
            "highest red chip where the lowest",
        ),
        ({"hand": (3, 5, 9), "table": (4, 7)}, (7, 4), "taking into the hand", False, "puts you over"),
        (
            {"hand": (), "banked": [(6, 8, 9)], "table": (1, 2, 3)},
            (1, 3),
            "the round's last take",
            True,
            "lowest blue",
        ),
    ],
)
def test_the_kinds_of_decision_in_chip_trick(position, moves, kind, is_bust, contrast):
    view = chip_trick.make_view(**position, taking=len(position.get("table", ())) > 1)
    found = sorted_as(CHIPS, view, *moves)
    assert (*found[:2], contrast in found[2]) == (
        kind,
        f"when you are {'over' if is_bust else 'within'} the limit",
        True,
    )


def test_the_kinds_of_decision_in_216():
    view = dice216.make_view(dice=(2, 6, 6), display=[PAIR, SIXES], help_cards=["flip"], scores=(10, 80))
    pair, sixes = map(dice216.claim, view.display)
    for move, better, kind, contrast in [
        (dice216.reroll((0,)), sixes, "whether to claim or reroll", "You reroll where it is better to claim"),
        (pair, sixes, "which card", "one with more points"),
        (dice216.reroll((0, 1, 2)), dice216.reroll((0,)), "which dice", "all three dice where"),
        (sixes, dice216.play_help(view.help_cards[0], 0), "help cards", "better to play a help card"),
        (sixes, dice216.claim_for_help(view.display[1]), "the bonus", "take the bonus points where"),
    ]:
        found = sorted_as(DICE, view, move, better)
        assert (kind in found[0], found[1], contrast in found[2]) == (True, "in the last rounds", True)


@pytest.mark.parametrize(("rivals", "players"), [(0, 1), (1, 3), (2, 4), (5, 3)])
def test_variants_meet_the_same_deals_seats_and_rivals(rivals, players):
    deals = 2 * players * max(rivals, 1)
    seatings = Trial(3, 3 + rivals, players).seatings(0, deals)
    tables = seatings.bots.reshape(deals, 3, players)
    assert (np.sort(tables, axis=2)[:, :, 0] == [0, 1, 2]).all()
    assert (tables.clip(2) == tables[:, :1].clip(2)).all()
    assert (seatings.numbers == np.repeat(np.arange(deals), 3)).all()
    for seat in tables[:, 0].T:
        counts = np.bincount(seat)
        assert (counts[0], len(set(counts[3:])) <= 1) == (deals // players, True)


def test_the_interval_of_a_gain_covers_the_truth_95_times_in_100():
    luck, truth = np.random.default_rng(1), 400 * math.log10(0.36 / 0.64 / (0.3 / 0.7))
    gains = []
    for _ in range(1000):
        wins, shared = PairedWins(2), luck.random(2000)
        own = np.where(luck.random(2000) < 0.6, shared, luck.random(2000))
        wins.add(60 * np.column_stack([shared < 0.3, own < 0.36]))
        gains.append(wins.gain(1, 0))
    assert 930 <= sum(gain.low <= truth <= gain.high for gain in gains) <= 970


class EverywhereAtOdds:
    game = CHIPS

    def disagreements(self, situation):
        return range(100)

    def agreements(self, situation):
        return 100


@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ({(2, 0): 30, (2, 1): 30, (0, 0): 8, (0, 1): 8}, [Situation((2,)), Situation((0,))]),
        ({(1, 1): 40}, [Situation((1,), 1)]),
        ({(0, 0): 30, (3, 0): 20}, [Situation((0, 1, 2, 3, 4), 0), Situation((0,), 0), Situation((3,), 0)]),
        ({}, []),
    ],
    ids=["two kinds", "one kind, late", "anything early", "nothing"],
)
def test_a_loss_is_put_down_to_the_narrowest_situation_that_holds_it(costs, expected):
    def gain(kinds, side):
        own = sum(
            cost for (kind, when), cost in costs.items() if kind in kinds and side in (None, when, 2, 3)
        )
        value = own / 2 if side in (2, 3) else own
        return Estimate(value, value - 4, value + 4)

    def measure(situations):
        return {each: gain(*each) for each in situations}

    assert Suspects(EverywhereAtOdds()).find(measure, measure) == expected


def test_a_loss_is_not_put_down_to_a_half_that_pays_only_with_the_other():
    def measure(situations):
        costs = {Situation((1,)): 160, Situation((1,), 0): 70}
        return {each: Estimate(cost := costs.get(each, 0), cost - 4, cost + 4) for each in situations}

    assert Suspects(EverywhereAtOdds()).find(measure, measure) == [Situation((1,))]


@pytest.mark.parametrize("coach", ["champion", "expert"])
def test_the_coach_gets_no_finding(coach):
    report = sim.diagnose(coach, games=1000, seed=1, workers=0).report()
    assert (report["weaknesses"], "No weakness was found" in report["sentence"]) == ([], True)


@pytest.mark.parametrize(("low", "said"), [(310, "The coach does better than"), (-5, "No clear weakness")])
def test_without_a_clear_weakness_the_verdict_still_tells_of_a_clear_gain(low, said):
    found = sim.diagnose("champion", games=100, seed=1, workers=0)._results.diagnosis
    found.whole_gain, found.largest_unclear = Estimate(391, low, 472, 40), Estimate(90, -20, 200, 40)
    assert str(verdict(found)).startswith(said)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "body", "worst"),
    [
        ("chip-trick", CAREFUL, "following"),
        (
            "216",
            HASTY,
            "taking and playing help cards",
        ),
    ],
    ids=["chip-trick", "216"],
)
def test_each_example_replays_and_its_test_fails_for_the_move_that_was_made(
    tmp_path, monkeypatch, game, body, worst
):
    def alea(*words):
        return json.loads(CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False).stdout)

    monkeypatch.syspath_prepend(write_bot(tmp_path, name := f"simple{game[0]}", body, game=game).parent)
    report = alea("diagnose", f"{name}.py", "--games", "8k", "--seed", "1", "--workers", "0")
    prices = [each["elo"] for each in report["weaknesses"]]
    assert (worst in report["weaknesses"][0]["situation"], prices) == (True, sorted(prices, reverse=True))
    assert report["games"] <= 8000
    for weakness in report["weaknesses"][:2]:
        assert 0 < weakness["elo_low"] < weakness["elo"] < report["all_decisions"]["elo_high"]
        for example in weakness["examples"]:
            assert {example["move"], example["better"]} <= set(example["view"]["legal"])
            step = alea(*shlex.split(example["replay"])[1:])["steps"][-1]
            assert (step["move"], step["legal"]) == (example["move"], example["view"]["legal"])
            (tmp_path / "pasted.py").write_text(
                example["test"].replace("assert ", "return view, ").replace(" == ", ", ")
            )
            (test,) = (each for key, each in runpy.run_path("pasted.py").items() if key.startswith("test_"))
            view, *moves = test()
            assert moves == [example["move"], example["better"]]
            assert all(view.as_dict()[key] == example["view"][key] for key in ("legal", "round", "rules"))


@pytest.mark.slow
def test_a_diagnosis_that_is_stopped_goes_on_to_the_same_result():
    class StopError(Exception):
        pass

    def stop_once_at_each_stage(played, total):
        if played // 1500 not in stops:
            stops.add(played // 1500)
            raise StopError

    def attempt(context, ledger):
        return diagnose(plan, context, lambda *_: "", games=5000, ledger=ledger)

    plan, stops, ledger = plan_trials(TrialRequest(bot="careful", seed=1), Store.named()), {0}, Ledger()
    whole, resumed = attempt(PlayContext(0), None), None
    while not resumed:
        try:
            resumed = attempt(PlayContext(0, on_progress=stop_once_at_each_stage), ledger)
        except StopError:
            continue
    assert (len(stops), resumed.weaknesses) == (4, whole.weaknesses)
    assert whole.weaknesses


def test_a_function_in_memory_is_diagnosed_with_its_faults_and_nothing_is_stored(tmp_path):
    @sim.bot("chip-trick")
    def clumsy(view, rng):
        return view.legal[0] if rng.random() > 0.002 else 1 / 0

    report = sim.diagnose(clumsy, ["lowest"], games=1500, seed=1, workers=0).report()
    assert (report["against"], report["run"], list(tmp_path.iterdir())) == (["lowest"], None, [])
    assert "ZeroDivisionError" in report["warnings"][0]
    assert report["weaknesses"][0]["examples"][0]["story"][0].startswith("Round ")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bot": "careful", "games": 5}, "at least 100"),
        ({"bot": "random"}, "several games"),
        ({"bot": "careful", "against": "hasty"}, "plays 216, not chip-trick"),
        ({"bot": "careful", "players": 7}, "2 to 4 players"),
        ({"bot": "quitter.py"}, "quitter was disqualified: .*exit status 3"),
    ],
)
def test_what_cannot_be_diagnosed_says_why(tmp_path, options, message):
    write_bot(tmp_path, "quitter", "os._exit(3)", top="import os")
    with pytest.raises(sim.AleaError, match=message):
        sim.diagnose(**options, workers=0)
