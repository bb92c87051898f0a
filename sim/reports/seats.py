"""Whether it matters where one sits, as a verdict and a table."""

import math
from typing import cast

from sim.engine.game import HOUSE
from sim.estimate import Estimate
from sim.phrases import Verdict, counted, number, percent, percentage_points
from sim.reports.tables import Table
from sim.stats.grading import Effect, Grade, worst_first
from sim.studies.balance.analysis import Balance
from sim.tournament.results import Results


def name(results: Results, seat: int) -> str:
    return HOUSE if seat == results.manifest.players else f"seat {seat}"


def verdict(results: Results) -> Verdict:
    return verdict_of(Balance(results))


def verdict_of(balance: Balance) -> Verdict:
    """On the widest gap between two players' seats."""
    if not balance.seat_effects:
        return Verdict("There are no seats to compare")
    worst, widest = worst_first(balance.seat_effects)[0], balance.seat_effects[0]
    if worst.grade >= Grade.WORTH_A_LOOK:
        return uneven(worst, balance.bots_keep_their_seats)
    count = balance.results.games_played if balance.bot is None else widest.size.occasions
    games, detail = counted(count, "game"), _gap(widest)
    if worst.grade == Grade.TOO_FEW_GAMES:
        return Verdict(f"{games} {'is' if count == 1 else 'are'} too few to tell whether the seats are even")
    most = math.ceil(max(each.size.high or 0 for each in balance.seat_effects) * 1000) / 10
    if widest.is_real:
        detail += ". That gap is real, but too small to matter"
    unit = "percentage point" if most == 1 else "percentage points"
    return Verdict(f"The seats are even to within {most:g} {unit}", detail, games)


def _gap(effect: Effect) -> str:
    (one, other), (own, rivals) = cast(tuple[int, int], effect.which), effect.rates
    return (
        f"Seat {one} wins {own.value:.1%} of the games and seat {other} wins {rivals.value:.1%}, "
        f"a gap of {percentage_points(effect.size)}"
    )


def uneven(effect: Effect, bots_keep_their_seats: bool) -> Verdict:
    (better, worse), detail = cast(tuple[int, int], effect.which), _gap(effect)
    if bots_keep_their_seats:
        detail += ". Each bot kept its seat, so the cause may be the bots"
    headline = f"Seat {better} wins more often than seat {worse}"
    return Verdict(headline, detail, counted(effect.size.occasions, "game"))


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
