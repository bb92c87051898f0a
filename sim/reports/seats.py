"""Whether it matters where one sits, as a verdict and a table."""

import math

from sim.engine.game import HOUSE
from sim.estimate import Estimate
from sim.phrases import Verdict, counted, number, percent, percentage_points
from sim.reports.tables import Table
from sim.stats.seating import SeatGap, widest_gap
from sim.stats.tallies import Tallies
from sim.studies.balance.analysis import Balance
from sim.tournament.results import Results

_EVEN_WITHIN = 0.05  # if the gap may be wider than this, nobody would call the seats even


def name(results: Results, seat: int) -> str:
    return HOUSE if seat == results.manifest.players else f"seat {seat}"


def verdict(results: Results) -> Verdict:
    """On the widest gap between two players' seats."""
    widest = widest_gap(Tallies(results.counts), results.manifest.players)
    if widest is None:
        return Verdict("There are no seats to compare")
    if widest.gap.is_above(0):
        return uneven(widest, Balance(results).bots_keep_their_seats)
    return even(widest)


def uneven(widest: SeatGap, bots_keep_their_seats: bool) -> Verdict:
    how = "more often" if widest.weight >= 1 else "slightly more often"
    better, worse = widest.shares
    gap = percentage_points(widest.gap)
    detail = f"It wins {better:.1%} of the games against {worse:.1%}, a gap of {gap}"
    if bots_keep_their_seats:
        detail += ". Each bot kept its seat, so the cause may be the bots"
    headline = f"Seat {widest.better} wins {how} than seat {widest.worse}"
    return Verdict(headline, detail, counted(widest.gap.occasions, "game"))


def even(widest: SeatGap) -> Verdict:
    """How far the games rule out a gap."""
    gap, games = widest.gap, counted(widest.gap.occasions, "game")
    if gap.high is None:
        return Verdict("The deals did not vary enough to compare the seats", sample=games)
    detail = f"The widest gap, between seats {widest.better} and {widest.worse}, is {percentage_points(gap)}"
    if gap.high > _EVEN_WITHIN:
        return Verdict(f"{games} are too few to tell whether the seats are even", detail)
    most = math.ceil(gap.high * 1000) / 10
    unit = "percentage point" if most == 1 else "percentage points"
    return Verdict(f"The seats are even to within {most:g} {unit}", detail, games)


def table(results: Results) -> Table:
    rows = [
        (
            name(results, seat["seat"]),
            percent(Estimate.of(seat, "win_share")),
            number(Estimate.of(seat, "mean_score"), 2),
            seat["games"],
            seat["deals"],
        )
        for seat in results.seats().to_dicts()
    ]
    return Table(["Seat", ">Wins %", f">Mean {results.game.score_name}", ">Games", ">Deals"], rows, "seats")
