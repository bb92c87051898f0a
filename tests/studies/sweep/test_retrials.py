"""A second bot confirms a sweep's finding, or shows that it depends on who plays."""

import json
import shlex

import pytest

from sim.errors import AleaError
from sim.estimate import Estimate
from sim.reports.sweep import verdict
from sim.stats import paired
from sim.stats.grading import Confirmation
from sim.store import Store
from sim.studies.sweep.results import Measure, Row
from sim.studies.sweep.retrials import outcome_of, retrials_of
from sim.studies.sweep.runner import start_sweep
from tests.cli.conftest import command  # noqa: F401
from tests.studies.sweep.test_sweep import HERE, swept
from tests.support.plans import plan_sweep


def change(before, after, error, kind=paired.ROUNDS, deals=1000):
    difference = paired.Difference(after - before, error, error, deals)
    return Row(Measure((kind, 0), {}), None, Estimate(after), None, difference)


def edge(before, after):
    return change(before, after, 0.005, paired.EDGE)


@pytest.mark.parametrize(
    ("finding", "again", "outcome"),
    [
        (change(10, 14, 0.1), change(20, 23, 1), Confirmation.CONFIRMED),
        (change(14, 10, 0.1), change(23, 20, 1), Confirmation.CONFIRMED),
        (change(10, 14, 0.1), change(20, 20.5, 0.1), Confirmation.DEPENDS),  # real, but much smaller
        (change(10, 14, 0.1), change(23, 20, 1), Confirmation.DEPENDS),
        (change(10, 14, 0.1), change(20, 21, 1), Confirmation.NOT_YET),
        (change(10, 14, 0.1), change(20, 24, 0.1, deals=99), Confirmation.NOT_YET),
        (change(10, 14, 0.1), None, Confirmation.NOT_YET),
        (edge(-0.06, -0.01), edge(0.06, 0.01), Confirmation.CONFIRMED),  # more even for both
        (edge(-0.06, -0.01), edge(0.01, 0.06), Confirmation.DEPENDS),  # the same rise, but less even
    ],
)
def test_the_second_bots_change_must_go_the_same_way_and_not_be_much_smaller(finding, again, outcome):
    assert outcome_of(finding, again, comparisons=10, findings=2) == outcome


def test_the_printed_command_plays_the_same_variants_and_confirms(command, tmp_path):  # noqa: F811
    (tmp_path / "prize.csv").write_text("kind,total,points\nsum_at_least,3,50\nsum_at_least,3,1\n")
    words = "--vary", "deck=stand-in,prize.csv", "--rule", "display=2", "--players", 2, "--bots", "expert"
    out = command("sweep", 216, *words, "--games", 300, "--seed", 1, "--workers", 0, "--name", "a")[1]
    assert (
        "Not yet confirmed: the findings of this sweep have not been tried with the bot “tactician”." in out
    )
    (tmp_path / "prize.csv").unlink()
    (offered,) = [line.partition(": alea ")[2] for line in out.splitlines() if ": alea " in line]
    second = json.loads(command(*shlex.split(offered), "--seed", 2, "--workers", 0, "--json")[1])
    first = json.loads(command("report", "a", "--json")[1])
    for field in ("rules", "players", "label"):
        assert [each[field] for each in second["variants"]] == [each[field] for each in first["variants"]]
    assert [each["confirmation"] for each in first["findings"]] == ["confirmed"] * 2
    assert ": alea " not in command("report", "a")[1]


def test_an_effect_that_only_one_bot_shows_depends_on_who_plays(tmp_path):
    """Without the bonus, `tactician` gains little from a hand full of help cards."""
    vary, rules = {"starting_help": "0,10"}, {"perfect_bonus": 0}
    strong = swept(tmp_path, vary, bots="expert", games=1500, players=1, rules=rules)
    assert {each.outcome for each in retrials_of(strong).each} == {Confirmation.NOT_YET}
    again = plan_sweep("216", None, "tactician", Store(tmp_path), like="try", games=1500, seed=2)
    start_sweep(again, Store(tmp_path), "again", HERE)
    outcomes = {each.finding.measure.kind: each.outcome for each in retrials_of(strong).each}
    assert outcomes == {paired.MARGIN: Confirmation.CONFIRMED, paired.SEAT_WIN: Confirmation.DEPENDS}
    assert verdict(strong).headline.endswith("games are closer and seat 0 wins more often")


def test_like_keeps_a_grid_and_what_the_request_gives_comes_first(tmp_path):
    swept(tmp_path, {"target": "30,40", "players": "3,2"}, bots="hasty", games=2, rules={"display": 2})

    def variants(vary=None, **given):
        planned = plan_sweep("216", vary, "random", Store(tmp_path), like="try", **given).record.variants
        return [(each.manifest.players, *each.manifest.changed_rules.values()) for each in planned]

    assert variants() == [(3, 30, 2), (2, 30, 2), (3, 40, 2), (2, 40, 2)]
    assert variants(players=4) == [(4, 30, 2), (4, 40, 2)]
    assert variants(rules={"Target": 50}) == [(3, 50, 2), (2, 50, 2)]
    assert variants({"display": "1,2"}, players=2) == [(2, 30, 1), (2, 30, 2), (2, 40, 1), (2, 40, 2)]
    with pytest.raises(AleaError, match="the rules of 216, not of chip-trick"):
        plan_sweep("chip-trick", None, None, Store(tmp_path), like="try")


def test_a_sweep_of_a_bots_parameter_asks_no_second_bot(tmp_path):
    (tmp_path / "b.py").write_text(
        'from sim import bot\n@bot("216")\ndef b(view, rng, idle=0):\n    return view.legal[-idle]\n'
    )
    sweep = swept(tmp_path, {"idle": "0,1"}, bots=[tmp_path / "b.py"], games=120, rules={"target": 20})
    assert (bool(sweep.findings), retrials_of(sweep).each) == (True, [])
