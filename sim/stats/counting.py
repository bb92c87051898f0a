"""Sums up the outcomes of a shard."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numba import types

from sim.engine import bits
from sim.engine.chance import word
from sim.engine.compilable import compilable
from sim.engine.game import Record
from sim.engine.jit import machine_code
from sim.engine.outcomes import OUTCOME, Games, win_of
from sim.engine.tallies.tally import CELL, Tally, add, add_part, close_deal, gather
from sim.stats.summary import CONDUCT, COUNTS, EXAMPLES, EXAMPLES_KEPT, WORST_LOSS, Summary, lineup_columns

# docs/formats.md says what `a`, `b`, `x` and `n` are for each.
MEASURES = (
    *("win", "score", "score_is", "fault_is", "head_to_head"),
    *("seat_win", "seat_score", "seat_gap", "rounds", "ending", "win_in_seat"),
)
WIN, SCORE, SCORE_IS, FAULT_IS, HEAD_TO_HEAD = range(5)
SEAT_WIN, SEAT_SCORE, SEAT_GAP, ROUNDS, ENDING, WIN_IN_SEAT = range(5, len(MEASURES))


@compilable
def _count_game(tally: Tally, outcome: Record, bots: np.ndarray) -> None:
    game = add(tally, ROUNDS, 0, 0, outcome.rounds, 1)
    for ending in bits.members(outcome.ending + 0):
        add_part(tally, ENDING, 0, ending, game)
    for seat in range(len(bots)):
        bot, win, score = bots[seat], win_of(outcome, seat), outcome.score[seat]
        played = add(tally, WIN, bot, 0, win, 1)
        add(tally, SCORE, bot, 0, score, 1)
        add_part(tally, SCORE_IS, bot, score, played)
        if outcome.fault[seat]:
            add_part(tally, FAULT_IS, bot, outcome.fault[seat] + 0, played)
        add(tally, WIN_IN_SEAT, bot, seat, win, 1)
        add(tally, SEAT_WIN, seat, 0, win, 1)
        add(tally, SEAT_SCORE, seat, 0, score, 1)
        for earlier in range(seat):
            rival, rivals_win = bots[earlier], win_of(outcome, earlier)
            add(tally, SEAT_GAP, earlier, seat, rivals_win - win, 1)
            if rival != bot and win + rivals_win:
                firsts_win = win if bot < rival else rivals_win
                add(tally, HEAD_TO_HEAD, min(bot, rival), max(bot, rival), firsts_win, win + rivals_win)


def _count(tally: Tally, deals: np.ndarray, bots: np.ndarray, outcomes: np.ndarray) -> None:
    for game in range(len(outcomes)):
        _count_game(tally, outcomes[game], bots[game])
        if game + 1 == len(outcomes) or deals[game + 1] != deals[game]:
            close_deal(tally)


def _wins_by_deal(deals: np.ndarray, bots: np.ndarray, outcomes: np.ndarray, table: np.ndarray) -> None:
    """Fills a column for each deal: its bots ascending, then each one's wins, then its games."""
    seats = bots.shape[1]
    for game in range(len(outcomes)):
        deal = deals[game] - deals[0]
        for seat in range(seats):
            place, copies = 0, 0
            for other in range(seats):
                place += bots[game, other] < bots[game, seat]
                copies += (bots[game, other] == bots[game, seat]) & (other < seat)
            table[place + copies, deal] = bots[game, seat]
            table[seats + place, deal] += win_of(outcomes[game], seat)
        table[2 * seats, deal] += 1


def _hash_and_rank(
    numbers: np.ndarray,
    bots: np.ndarray,
    outcomes: np.ndarray,
    digest: np.ndarray,
    worst: np.ndarray,
    sign: int,
) -> None:
    """Adds each game's hash to `digest`, and keeps each bot's (margin, game, seat) of its worst losses."""
    for game in range(len(outcomes)):
        outcome, top = outcomes[game], sign * outcomes[game].score[0]
        hashed = word(word(0, numbers[game]), outcome.rounds << 16 | outcome.ending << 8 | outcome.winners)
        for seat in range(bots.shape[1]):
            hashed = word(hashed, 2 * outcome.score[seat] + (outcome.fault[seat] > 0))
            top = max(top, sign * outcome.score[seat])
        digest[0] += hashed
        digest[1] += word(hashed, numbers[game])
        for seat in range(bots.shape[1]):
            bot, margin, rank = bots[game, seat], top - sign * outcome.score[seat], EXAMPLES_KEPT - 1
            if margin <= worst[bot, rank, 0] or outcome.fault[seat] or win_of(outcome, seat):
                continue
            while rank and worst[bot, rank - 1, 0] < margin:
                for field in range(3):
                    worst[bot, rank, field] = worst[bot, rank - 1, field]
                rank -= 1
            worst[bot, rank, 0], worst[bot, rank, 1], worst[bot, rank, 2] = margin, numbers[game], seat


@functools.cache
def kernels() -> tuple[Callable[..., Any], ...]:
    array = machine_code.array
    games = array(np.int64), array(np.int64, 2), array(OUTCOME)
    return (
        machine_code.kernel(_count, array(CELL), *games),
        machine_code.kernel(_wins_by_deal, *games, array(np.int64, 2)),
        machine_code.kernel(_hash_and_rank, *games, array(np.uint64), array(np.int64, 3), types.int64),
    )


def summarise(games: Games, lower_wins: bool = False) -> Summary:
    count, wins_by_deal, hash_and_rank = kernels()
    numbers, deals, bots = (np.ascontiguousarray(column, np.int64) for column in games[:3])
    counts = pl.DataFrame(gather(lambda tally: count(tally, deals, bots, games.outcomes), MEASURES), COUNTS)

    by_deal = np.zeros((2 * bots.shape[1] + 1, deals[-1] - deals[0] + 1), np.int64)
    wins_by_deal(deals, bots, games.outcomes, by_deal)

    digest, worst = np.zeros(2, np.uint64), np.zeros((bots.max() + 1, EXAMPLES_KEPT, 3), np.int64)
    hash_and_rank(numbers, bots, games.outcomes, digest, worst, -1 if lower_wins else 1)
    losses = [
        {"reason": WORST_LOSS, "bot": bot, "game": game, "seat": seat, "margin": margin}
        for bot, ranks in enumerate(worst.tolist())
        for margin, game, seat in ranks
        if margin
    ]
    return Summary(
        counts,
        _lineups(by_deal, int(deals[0])),
        pl.DataFrame(losses, EXAMPLES),
        pl.DataFrame(schema=CONDUCT),
        pl.DataFrame({"sum": digest}),
    )


def _lineups(by_deal: np.ndarray, first_deal: int) -> pl.DataFrame:
    seats = len(by_deal) // 2
    keys, sums = lineup_columns(seats)
    wins = [pl.col(f"wins_{place}") for place in range(seats)]
    crosses = {f"cross_{i}_{j}": wins[i] * wins[j] for i in range(seats) for j in range(i, seats)}
    era = 64 - (pl.int_range(pl.len(), dtype=pl.Int64) + first_deal).bitwise_leading_zeros().cast(pl.Int64)
    # Few deals differ, so counting the equal ones first saves most of the products.
    return (
        pl.DataFrame(dict(zip([*keys[1:], *sums[2 : 2 + seats], "games"], by_deal, strict=True)))
        .with_columns(era=era)
        .group_by(pl.all())
        .agg(deals=pl.len().cast(pl.Int64))
        .with_columns(**crosses)
        .group_by(keys)
        .agg(pl.col("deals").sum(), (pl.col(sums[1:]) * pl.col("deals")).sum())
    )
