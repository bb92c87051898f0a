"""One job: how it stands, and then what came of it."""

import streamlit as st

from dashboard import links, next_steps, parts, visit
from dashboard.decks import editor, takeaway
from dashboard.decks.draft import Draft, Line
from dashboard.ladders.standing import show_runner_state
from dashboard.launching import queue
from sim.for_pages.common import Store, Verdict
from sim.for_pages.dice216 import Deck
from sim.for_pages.results import INTERVALS, Duel, deck_tuning
from sim.for_pages.results import duel as duel_report
from sim.for_pages.service import Job, Launch, job_queue, launching


def show(store: Store, number: int) -> None:
    """As a page of its own."""
    viewer = visit.viewer()
    job, _, command = launching.details_of(store, viewer, job_queue.job(store, viewer, number))
    follow(store, job, leads_the_page=True)
    if job.result and job.kind == "duel":
        _show_duel(Duel.model_validate(job.result))
    elif job.result and job.kind == "tuning":
        _show_tuning(job)
    elif job.result and job.kind == "search":
        _show_search(job)
    for warning in job.result.get("warnings", ()):
        parts.warning(warning)
    for note in job.result.get("notes", ()):
        parts.note(note)
    if command:
        parts.caption("The same games, in a terminal:")
        parts.copyable(command)


def follow(store: Store, first_seen: Job, leads_the_page: bool) -> None:
    """Until it is done, when the whole page is drawn again."""

    @st.fragment(run_every=None if first_seen.state == "done" else queue.SECONDS)
    def look() -> None:
        viewer = visit.viewer()
        job = job_queue.job(store, viewer, first_seen.id)
        if job.state == "done" and first_seen.state != "done":
            st.rerun()
        with st.container(key="alea-following-job"):
            if leads_the_page:
                parts.answer(_sentence(job))
            else:
                parts.text(str(_sentence(job)))
            if job.is_active:
                show_runner_state(store)
            queue.show_job(store, viewer, launching.details_of(store, viewer, job))
            if job.is_active:
                parts.caption("It goes on if you close this page. To come back to it, follow its title.")

    look()


def _sentence(job: Job) -> Verdict | str:
    if "said" in job.result:
        return Verdict(**job.result["said"])
    found = job.result.get("sentence" if job.kind == "duel" else "verdict")
    return found or f"Job {job.id} {queue.STANDINGS[job.state]}."


def _show_duel(duel: Duel) -> None:
    parts.caption(duel_report.INTERVALS)
    for bot in (each for each in (duel.a, duel.b) if each.faults):
        parts.warning(duel_report.fault_warning(bot))
        if bot.traceback:
            parts.code(bot.traceback)


def _show_search(job: Job) -> None:
    result, spec = job.result, launching.order_of(job).spec
    parts.caption(result["setting"])
    for said in filter(None, (result["advice"], result["side_effects"])):
        parts.text(said)
    headings, rows = result["table"]
    parts.table(headings, rows, "rules")
    if result["best"] and result["best"][0]["goal"] != "missed" and not spec.attachments():
        table = {"players": result["players"], "like": getattr(spec, "like", None)}
        card = Launch(
            kind="balance", game=spec.game, rules=spec.rules | result["best"][0]["changes"], **table
        )
        next_steps.offer_launch("Make the report card of the best rules", card)


def _show_tuning(job: Job) -> None:
    result = job.result
    given = Draft.of_deck(Deck.model_validate(result["deck"]), result["rules"]["display"])
    lines = tuple(Line.of(*row) for row in enumerate(result["rows"], 2)) if "rows" in result else given.lines
    draft = Draft(f"{takeaway.file_stem(given)}-tuned", lines, given.display)
    with st.container(horizontal=True, vertical_alignment="center"):
        takeaway.show_downloads(draft)
        if len(packed := draft.packed()) <= editor.LONGEST_LINK:
            choices = {"from": f"{editor.TUNING}{job.id}", "cards": packed}
            parts.text(parts.Link("Open it in the deck editor", links.link_to("deck", **choices)))
    if (changes := deck_tuning.changes(result["cards"])).rows:
        parts.text(result["side_effects"])
        parts.table(*changes)
    parts.caption(f"{deck_tuning.YIELD_MEANS} {INTERVALS}")
