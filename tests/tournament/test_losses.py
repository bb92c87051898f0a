import dataclasses
from fractions import Fraction

import polars as pl
import pytest

import sim
from sim.replay.replayer import Replayer
from sim.reports import losses as report
from sim.stats.summary import LOST_LEAD, WORST_LOSS, Summary
from sim.studies.balance.analysis import Balance
from sim.tournament.losses import Lead, Loss, worst_losses


def played(folder, game, bots, games, **more):
    return sim.run(game, bots, games, seed=1, workers=0, results=folder, **more)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return played(tmp_path_factory.mktemp("losses"), "chip-trick", ["random", "careful", "ducker"], 3000)


def safest_lost_lead(replay, seat, goal, step):
    found = []
    for number in replay.round_starts[1:] if seat not in replay.outcome.winners else ():
        position = replay.steps[number - 1].before
        own, rivals = position.scores[seat], position.scores[:seat] + position.scores[seat + 1 :]
        if (lead := own - max(rivals)) > 0:
            found.append((Fraction(lead**2, max(goal - own, 0) + step), position.round - 1, lead, number))
    return max(found, default=None)


@pytest.mark.parametrize(
    ("game", "bots", "players", "rules", "goal", "step"),
    [
        ("chip-trick", ["random", "careful"], 2, {}, 3, 1),
        ("216", ["hasty", "thrifty"], 2, {"target": 40}, 40, 4),
    ],
)
def test_the_worst_losses_are_the_safest_leads_in_the_replays(
    tmp_path, game, bots, players, rules, goal, step
):
    results = played(tmp_path, game, bots, 40, players=players, rules=rules)._results
    expected = []
    with Replayer(results.folder) as replayer:
        for replay in map(replayer.replay, range(40)):
            seat, scores = replay.record.bots.index(0), replay.outcome.scores
            if lead := safest_lost_lead(replay, seat, goal, step):
                safety, after, size, move = lead
                loss = replay.record.index, seat, max(scores) - scores[seat], (size, after, move)
                expected.append(((-safety, -after, -loss[2]), loss))
    found = [(*loss[1:4], loss.lead[:3]) for loss in worst_losses(results)[bots[0]] if loss.lead]
    assert found == [loss for _, loss in sorted(expected)[:5]] != []


def test_a_loss_comes_with_the_bots_own_chance_from_that_standing(run):
    losses = worst_losses(run._results)["ducker"]
    chance = Balance(run._results, "ducker").standings()[2, 0]
    assert [(loss.lead.size, loss.lead.chance) for loss in losses] == [(2, chance)] * 5
    (listed,) = (bot["worst_losses"] for bot in run.report()["bots"] if bot["name"] == "ducker")
    assert listed == [loss.game for loss in losses]
    assert f"it led by 2 tiles after round {losses[0].lead.round}. From such scores it won " in str(run)
    assert f" of {chance.occasions:,} times. See it: alea replay {run.name} {losses[0].game} " in str(run)


def test_a_summary_without_leads_gives_the_widest_defeats(run):
    results = sim.open_run(run.name, results=run._results.folder.store.root)._results
    older = results.summary.examples.filter(pl.col("reason") != LOST_LEAD).select(pl.nth(range(8)))
    results.summary = Summary.stored(dataclasses.asdict(results.summary) | {"examples": older})
    losses = worst_losses(results)["ducker"]
    widest = results.examples(WORST_LOSS).filter(bot="ducker")
    assert losses == [Loss(*row, None) for row in widest.select("bot", "game", "seat", "margin").rows()]
    assert report.sentence(losses[0], "tiles") == "Worst loss of ducker, by 3 tiles"
    assert report.table(losses, "tiles", lambda loss: loss.game).headings[2:] == [">Tiles behind at the end"]


def test_a_lead_without_a_measured_chance_is_told_without_one():
    said = report.sentence(Loss("ann", 7, 0, 2, Lead(1, 3, 40, None)), "tiles")
    assert said == "Worst loss of ann: it led by 1 tile after round 3"
