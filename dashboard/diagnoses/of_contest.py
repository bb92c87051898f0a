"""On a contest's page: an entrant's own diagnosis, and for the organiser a list of all."""

from dataclasses import replace

from dashboard import links, parts, visit
from dashboard.diagnoses import one
from sim.for_pages.charts import GREY
from sim.for_pages.common import Store
from sim.for_pages.diagnoses import reading
from sim.for_pages.service import Overview


def show_own(store: Store, seen: Overview, colours: dict[str, str]) -> None:
    if seen.you and (own := reading.of_entry(store, visit.viewer(), seen.name, seen.you)):
        parts.heading("The diagnosis of your entry")
        one.show(store, own, colours.get(own.spec.bot.label, GREY))


def show_all(store: Store, seen: Overview) -> None:
    rows: list[list[parts.Cell]] = [
        [
            parts.Link(each.spec.bot.author, links.link_to("ladder", diagnosis=each.job.id)),
            str(replace(one.in_words(each), detail="")),
        ]
        for each in reading.of_contest(store, visit.viewer(), seen.name)
    ]
    if rows:
        parts.heading("Diagnoses")
        parts.table(["Entry of", "Diagnosis"], rows, with_download=False)
        parts.caption("A name leads to the whole diagnosis. Entrants see only their own.")
