"""Every tally of the balance lab equals a count made here, in plain Python, from replays."""

import itertools
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from sim.engine.tallies.table_tally import ALL, PAIR
from sim.games import dice216
from sim.replay.replayer import Replayer
from sim.stats.tallies import Tallies
from sim.store import Store
from sim.studies.balance.analysis import Balance
from sim.tournament.plan import playable
from sim.tournament.play import tallying
from sim.tournament.runner import PlayContext, start_run
from tests.support.bot_files import now_and_then, write_bot
from tests.support.plans import plan_run

FIGURES = Path(__file__).parents[2] / "games"


def played(store, game, bots, games, context=None, **options):
    return start_run(
        plan_run(game, bots, Store(store), games=games, seed=1, **options),
        Store(store),
        None,
        context or PlayContext(0),
    )


class Count:
    """Sums `x` and `n` for each deal and cell."""

    def __init__(self):
        self.cells = defaultdict(lambda: defaultdict(lambda: np.zeros(2, np.int64)))

    def begin(self, deal, bots, players):
        self.deal, self.bots, self.players = deal, bots, players

    def add(self, measure, whose, b, x, n=1):
        for a in whose:
            self.cells[measure, a, b][self.deal] += (x, n)

    def seat(self, measure, seat, *amounts):
        self.add(measure, [self.bots[seat], *[ALL] * (seat < self.players)], *amounts)

    def table(self, measure, *amounts):
        self.add(measure, {ALL, *self.bots[: self.players]}, *amounts)

    def sums(self):
        by_deal = {cell: np.array(list(deals.values())) for cell, deals in self.cells.items()}
        return {cell: (*rows.sum(axis=0), *(rows**2).sum(axis=0)) for cell, rows in by_deal.items()}


def rounds_of(replay):
    return [list(steps) for _, steps in itertools.groupby(replay.steps, lambda step: step.before.round)]


def count_any_game(count, replay, step):
    ends, last = [steps[-1].after.scores for steps in rounds_of(replay)], replay.steps[-1].after
    wins = [60 // len(last.winners) * (seat in last.winners) for seat in range(len(last.scores))]
    second, top = sorted(last.scores)[-2:]
    leaders = [scores.index(max(scores)) for scores in ends if scores.count(max(scores)) == 1]
    for measure, x in {
        "watched": 1,
        "length": len(ends),
        "top_score": top,
        "margin": top - second,
        "shared": len(last.winners) > 1,
        "lead_changes": sum(one != other for one, other in itertools.pairwise(leaders)),
    }.items():
        count.table(measure, 0, x)
    count.table("length_is", len(ends), 1, 0)
    count.table("margin_is", top - second, 1, 0)
    if len(ends) > 1:
        if ends[0].count(max(ends[0])) == 1:
            count.table("early_lead", 0, wins[ends[0].index(max(ends[0]))])
        half = ends[len(ends) // 2 - 1]
        count.table("comeback", 0, any(half[seat] < max(half) for seat in last.winners))
    for scores, (seat, win) in itertools.product(ends[:-1], enumerate(wins)):
        rival = max(scores[:seat] + scores[seat + 1 :])
        count.seat("standing", seat, scores[seat] // step * PAIR + rival // step, win)
    for seat in range(count.players):
        count.add("bot_seat_win", [count.bots[seat]], seat, wins[seat])
    for first, later in itertools.combinations(range(count.players), 2):
        count.add("bot_seat_gap", [count.bots[first]], first * PAIR + later, wins[first])
        count.add("bot_seat_gap", [count.bots[later]], first * PAIR + later, -wins[later], 0)


def chips_in(bits):
    return sorted(place % 16 for place in range(32) if bits >> place & 1)


def count_chip_trick(count, replay, options):
    for steps in rounds_of(replay):
        first, seats = steps[0].before, range(len(replay.names))
        hands = [chips_in(first["hands"][seat]) for seat in seats]
        totals = [sum(hand) for hand in hands]
        for step in steps:
            totals[step.seat] += step.move if step.before["taking"] else -step.move
        for seat in seats:
            tile = steps[-1].after.scores[seat] - first.scores[seat]
            count.seat("tile", seat, 0, tile)
            count.seat("hand_tile", seat, sum(chip << 4 * at for at, chip in enumerate(hands[seat])), tile)
            count.seat("order_tile", seat, (seat - steps[0].seat) % len(seats), tile)
            count.seat("total", seat, 0, totals[seat])
            count.seat("total_is", seat, totals[seat], 1, 0)
            count.seat("bust", seat, 0, totals[seat] > options.limit)
            for chip in set(hands[seat]):
                count.seat("chip_tile", seat, chip, tile)
        count.table("all_bust", 0, min(totals) > options.limit)
        count.table("tricks", 0, len(steps) // (2 * len(seats)))
        count.table("tricks_is", len(steps) // (2 * len(seats)), 1, 0)
    if count.players == 2:
        count.table("house_at_goal", 0, replay.steps[-1].after.scores[2] == options.tiles_to_win)


def count_216(count, replay, options):
    row_of = [row for row, each in enumerate(options.deck.objectives) for _ in range(each.copies)]
    helps, last = [], replay.steps[-1].after
    for step in replay.steps:
        view, move, seat = step.before.view(), step.move, step.seat
        taken = [
            card for card in view.display if dice216.is_claim(move) and card.slot == dice216.slot_of(move)
        ]
        for card in taken:
            count.table("card_taken", row_of[card.number], seat < count.players)
        if dice216.is_help(move):
            met = [card.points for card in view.display if dice216.meets(view.dice, card)]
            helps.append((dice216.help_card_of(move).number, max(met, default=0)))
        elif seat < count.players and not dice216.is_reroll(move):
            for card in view.display:
                count.seat("card_claim", seat, row_of[card.number], card in taken)
                count.seat("card_yield", seat, row_of[card.number], card.points * (card in taken))
            count.seat("turn_claim", seat, 0, len(taken))
            count.seat("turn_points", seat, 0, step.after.scores[seat] - step.before.scores[seat])
            count.seat("perfect", seat, 0, len(taken) * view.perfect)
            if taken and any(map(dice216.takes_help, view.legal)):
                count.seat("bonus_help", seat, 0, dice216.takes_help(move))
            for number, _ in helps:
                count.seat("help_played", seat, number, 1)
                gain = sum(card.points for card in taken) - helps[0][1]
                count.seat("help_gain", seat, number, 12 * gain // len(helps))
            helps = []
    for card in last.view().display:
        count.table("card_taken", row_of[card.number], 0)
    for seat in range(count.players):
        for number, copies in enumerate(last["hands"][seat]):
            if copies:
                count.seat("help_played", seat, number, 0, copies)
    is_passed = max(last.scores) + (count.players == 1) > options.target
    count.table("ended_by", 0 if is_passed else 1 if not last["pile_size"] else 2, 1, 0)
    if count.players == 1:
        count.seat("house_gap", 0, 0, last.scores[0] - last.scores[1])


@pytest.mark.parametrize(
    ("game", "bots", "players", "rules", "step"),
    [
        ("chip-trick", "random,ducker", 3, {}, 1),
        ("chip-trick", "random,careful,planner", 2, {"limit": 25}, 1),
        ("chip-trick", "random,careful,planner,ducker", 4, {"tiles_to_win": 1}, 1),
        ("216", "tactician,random,thrifty", 3, {"target": 45, "starting_help": 1}, 5),
        ("216", "tactician,hasty", 1, {"max_rounds": 8}, 10),
        ("216", "tactician", 6, {"target": 900, "display": 8}, 90),
    ],
)
def test_each_tally_equals_a_count_from_replays(tmp_path, game, bots, players, rules, step):
    results, count = (
        played(tmp_path, game, bots, 3 if players == 6 else 12, players=players, rules=rules),
        Count(),
    )
    options, seated = playable(results.manifest)[1], results.games().collect()
    with Replayer(results.folder) as replayer:
        for (index, deal), seats in seated.group_by("game", "deal"):
            count.begin(deal, [results.names.index(name) for name in seats["bot"]], players)
            replay = replayer.replay(index)
            count_any_game(count, replay, step)
            (count_216 if game == "216" else count_chip_trick)(count, replay, options)
    measures = set(results.game.module("tallies").MEASURES) - {"luck", "spread"}  # see test_balance.py
    tallied = results.counts.filter(pl.col("measure").is_in(measures)).select(
        "measure", "a", "b", "x", "n", "xx", "nn"
    )
    assert {row[:3]: row[3:] for row in tallied.rows()} == count.sums()


def assert_near(reading, figure, error=0.0):
    assert abs(reading.value - figure) <= 4 * np.hypot((reading.high - reading.low) / 3.92, error)


def test_rounds_of_chip_trick_agree_with_the_exact_figures(tmp_path):
    row = json.loads((FIGURES / "chip_trick" / "figures.json").read_text())["rows"][2]
    results = played(
        tmp_path, "chip-trick", row["seats"], 16_000, fixed_seats=True, rules={"tiles_to_win": 1}
    )
    tallies, figures = Tallies(results.counts), row["one_round_led_by_seat_0"]
    assert_near(tallies.mean("tricks"), figures["mean_tricks"])
    assert_near(tallies.of(1).share("bust"), figures["bust_rate"][1])
    for place, figure in enumerate(figures["tile_rate"]):
        assert_near(tallies.shares("order_tile")[place], figure)


def test_tallies_do_not_depend_on_shards_or_on_the_room_for_logs(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.tournament.plan._TALLIED_IF_QUICK", 50)
    whole = played(tmp_path, "216", "hasty,nudger,random", 2000)
    monkeypatch.setattr(tallying, "_LOG_BYTES", 30_000)
    cut = played(tmp_path, "216", "hasty,nudger,random", 2000, PlayContext(0, shard_games=334))
    assert 100 < Tallies(whole.counts).mean("watched").deals < 200
    assert cut.counts.equals(whole.counts)
    (cut.folder.path / "summary.zip").unlink()
    assert type(cut)(cut.folder).counts.equals(whole.counts)


def test_the_sample_grows_by_half_its_first_size_with_each_doubling_and_keeps_no_step():
    watched = tallying.is_tallied(np.arange(64_000), 2000)
    assert watched[:2000].all()
    for start in (2000, 4000, 8000, 16_000, 32_000):
        assert 880 < watched[start : 2 * start].sum() < 1120
    assert np.bincount(np.flatnonzero(watched[2000:]) % 16).min() > 250
    assert not tallying.is_tallied(np.arange(10), 0).any()


def test_deals_with_a_forfeit_are_left_out(tmp_path):
    bot = write_bot(tmp_path, "shaky", now_and_then("return None", 0.005))
    results = played(tmp_path, "chip-trick", [bot, "random", "ducker"], 150)
    sound = results.games().group_by("deal").agg(pl.col("fault").any()).filter(~pl.col("fault")).collect()
    assert 0 < len(sound) < 50
    assert Tallies(results.counts).mean("watched")[3:] == (3 * len(sound), len(sound))
    assert (Balance(results).luck_and_skill(), Balance(results).has_many_forfeits) == (None, True)
