"""Does it matter where one sits?"""

from dashboard import parts
from dashboard.charts.intervals import Interval, interval_chart
from dashboard.page import RunPage
from dashboard.theme import GREY, SEAT
from sim.reports import run
from sim.tournament.results import Results


def show(results: Results) -> None:
    players, seats = results.manifest.players, results.seats().to_dicts()
    parts.answer(run.seat_verdict(results))
    shares = [
        Interval(
            run.seat_name(results, seat["seat"]),
            seat["win_share"],
            seat["win_share_low"],
            seat["win_share_high"],
            SEAT if seat["seat"] < players else GREY,
            text=f"{parts.percent(seat, 'win_share')}%",
            sample=f"{seat['games']:,} games on {seat['deals']:,} deals",
        )
        for seat in seats
    ]
    # The house plays by rules of its own, so beside it no share is the even one.
    even = 1 / players if 1 < players == results.seat_count else None
    parts.chart(interval_chart(shares, "Share of wins, with its 95% interval", even, as_percent=True))
    parts.caption("Seats are numbered from 0, clockwise." + " The dotted line is an even share." * bool(even))
    parts.table(
        ["Seat", ">Wins %", f">Mean {results.game.score_name}", ">Games", ">Deals"],
        [
            [
                run.seat_name(results, seat["seat"]),
                parts.percent(seat, "win_share"),
                parts.estimate(seat, "mean_score", 2),
                f"{seat['games']:,}",
                f"{seat['deals']:,}",
            ]
            for seat in seats
        ],
    )
    if players > 2:
        _show_gaps(results)


def _show_gaps(results: Results) -> None:
    parts.heading("Each pair of seats")
    parts.table(
        ["Seats", ">Gap in wins, points", ">Games"],
        [
            [f"seat {gap['a']} less seat {gap['b']}", parts.percent(gap), f"{gap['count']:,}"]
            for gap in results.seat_gaps().to_dicts()
        ],
    )
    parts.caption(
        "The sentence at the top picks the widest of these gaps, so its interval is wider than here."
    )


PAGE = RunPage("Seats", "seats", 40, show)
