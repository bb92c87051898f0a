"""Does it matter where one sits?"""

from dashboard import parts
from dashboard.choices import read_folder
from dashboard.page import RunPage
from sim.for_pages.charts import of_run
from sim.for_pages.common import Estimate, percent
from sim.for_pages.results import SEATS, Balance, Results, flaws, seats, worst_first
from sim.for_pages.results import balance as report


def show(results: Results) -> None:
    balance = Balance(results, read=read_folder)
    if balance.has_uneven_seats and (weak := report.weak_play(results.manifest)):
        parts.warning(weak)
    parts.answer(seats.verdict_of(balance))
    if balance.has_uneven_seats:
        matters = report.whether_it_matters(balance, worst_first(balance.seat_effects)[0])
        parts.text(f"{matters}. {flaws.standard(balance, SEATS)}")
    parts.chart(of_run.seats(results))
    even = " The dotted line is an even share." if of_run.even_share(results) else ""
    parts.caption(f"Seats are numbered from 0, clockwise.{even}")
    parts.table(*seats.table(results))
    if results.manifest.players > 2:
        parts.heading("Each pair of seats")
        gaps = [
            (f"seat {gap['a']} minus seat {gap['b']}", percent(Estimate.of(gap)), gap["count"])
            for gap in results.seat_gaps().to_dicts()
        ]
        parts.table(["Seats", ">Gap in wins, percentage points", ">Games"], gaps, "seat-gaps")
        parts.caption("The sentence at the top picks the widest of these gaps, so it gives a wider range.")


PAGE = RunPage("Seats", "seats", 40, show)
