"""What to know about a run, above and below each of its pages."""

import streamlit as st

from dashboard import links, parts, sheet, visit
from dashboard.launching import queue
from sim.for_pages.common import Store, counted
from sim.for_pages.results import SERVICE_PREFIX, Results, run
from sim.for_pages.service import launching, notes_seen_by, times


def described(results: Results) -> str:
    bots, zone = counted(len(results.manifest.bots), "bot"), times.local_zone()
    started = times.in_zone(results.manifest.created, zone)
    return f"{run.setting(results)} · {bots} · {started:%d %b %Y, %H:%M} {zone}"


def _is_one_seats_view() -> bool:
    """A fault's message can name a seat's chips, and the seed tells all of them."""
    return not sheet.current() and parts.open_page() == "replay" and st.query_params.get("seat", "").isdigit()


def show_warnings(results: Results) -> None:
    if results.name.startswith(f"{SERVICE_PREFIX}placement-") and visit.is_service():
        _show_placement(results)
    can_type = not sheet.current() and visit.viewer().is_organiser
    has_job = not results.is_complete and show_job_of(results.folder.store, results.name)
    shown = {"with_commands": can_type, "with_faults": not _is_one_seats_view(), "with_progress": not has_job}
    parts.warnings(run.warnings(results, **shown))


def show_job_of(store: Store, name: str) -> bool:
    """How the job of an unfinished run or sweep stands. False if it has none."""
    if sheet.current() or not visit.is_service():
        return False
    if job := launching.job_playing(store, visit.viewer(), name):
        parts.note(f"Not all games are played yet. Job {job.id} {queue.STANDINGS[job.state]}.")
        queue.follow_quietly(store, job, redraws_on_any_change=True)
    return job is not None


def _show_placement(results: Results) -> None:
    manifest = results.manifest
    parts.note(
        f"This is the placement of {manifest.labels[manifest.schedule.seating[0]]}, which plays every game. "
        "The ratings here come from these games only. The ratings that count are on ",
        parts.Link("the ladder", links.link_to("ladder", game=manifest.game, players=manifest.players)),
        ".",
    )


def show_notes(results: Results) -> None:
    for note in notes_seen_by(visit.viewer(), run.notes(results)):
        parts.note(note)
    # Whoever has the seed can foresee the deals that are still to come.
    is_secret = (sheet.current() and not results.is_complete) or _is_one_seats_view()
    parts.caption(run.INTERVALS if is_secret else f"{run.INTERVALS} Seed: {results.manifest.seed}")
