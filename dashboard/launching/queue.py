"""Jobs as they stand, drawn again every few seconds."""

import time
from collections import deque
from collections.abc import Callable
from html import escape
from pathlib import Path

import streamlit as st

from dashboard import links, parts, visit
from dashboard.ladders.standing import show_runner_state
from sim.for_pages.common import AleaError, Store, inline_html
from sim.for_pages.service import Job, JobDetails, Viewer, in_words, job_queue, jobs, launching, seconds_left

STYLE = Path(__file__).with_name("launching.css")
SECONDS = 2
STANDINGS = {
    "queued": "waits for its turn",
    "running": "is being played",
    "cancelling": "is stopping",
    "cancelled": "was cancelled",
    "failed": "failed",
    "done": "is done",
}
_MOST_LISTED, _LOOKS_KEPT = 20, 30
_SEEN, _REFUSAL = "progress seen", "job refusal"


@st.fragment(run_every=SECONDS)
def show_headline(store: Store) -> None:
    census = jobs.count_by_state(store)
    is_playing, waiting = census.get("running") or census.get("cancelling"), census.get("queued", 0)
    line = f"{waiting:,} {'waits' if waiting == 1 else 'wait'}" if waiting else "none waits"
    with st.container(key="alea-following-queue"):
        parts.answer(f"{'One' if is_playing else 'No'} job is being played, and {line}.")
        show_runner_state(store)


@st.fragment(run_every=SECONDS)
def show_list(store: Store) -> None:
    viewer = visit.viewer()
    recent = job_queue.recent(store, viewer, _MOST_LISTED)
    with st.container(key="alea-following-jobs", gap="small"):
        for job in recent:
            show_job(store, viewer, launching.details_of(store, viewer, job))
        if not recent:
            parts.caption("Nothing has been launched yet.")


def follow_quietly(store: Store, first_seen: Job, redraws_on_any_change: bool = False) -> None:
    """One job, on a page about something else. When it is done, the whole page is drawn again."""
    st.html(STYLE)

    @st.fragment(run_every=None if first_seen.state == "done" else SECONDS)
    def look() -> None:
        viewer = visit.viewer()
        job = job_queue.job(store, viewer, first_seen.id)
        if job.state != first_seen.state and (redraws_on_any_change or job.state == "done"):
            st.rerun()
        with st.container(key=f"alea-following-job-{job.id}"):
            show_job(store, viewer, launching.details_of(store, viewer, job))

    look()


def show_job(store: Store, viewer: Viewer, details: JobDetails) -> None:
    job = details.job
    with st.container(key=f"alea-job-{job.id}", horizontal=True, vertical_alignment="center"):
        title = inline_html(parts.Link(job.title, links.link_to("launch", job=job.id)), parts.escaped)
        has_bar = job.total and job.state != "done"
        bar = f'<progress value="{job.done}" max="{job.total}"></progress>' if has_bar else ""
        state = f"<span>Job {job.id} · {parts.escaped(_state(job))}</span>{_link_to_result(details)}"
        parts.html(f'<div class="alea-job">{title}{bar}<div class="alea-job-state">{state}</div></div>')
        # Each keeps its place, so that a double click cannot undo itself.
        if viewer.is_organiser and job.state != "done":
            is_going = job.state in ("queued", "running")
            cancel, resume = (job_queue.cancel, store, job.id), (job_queue.resume, store, job.id)
            st.button("Cancel", f"Cancel {job.id}", on_click=_do, args=cancel, disabled=not is_going)
            st.button("Resume", f"Resume {job.id}", on_click=_do, args=resume, disabled=is_going)
    if problem := st.session_state.pop(f"{_REFUSAL} {job.id}", job.message):
        parts.warning(problem)


def _do(act: Callable[[Store, Viewer, int], None], store: Store, number: int) -> None:
    try:
        act(store, visit.viewer(), number)
    except AleaError as error:
        st.session_state[f"{_REFUSAL} {number}"] = str(error)


def _link_to_result(details: JobDetails) -> str:
    job, name = details.job, details.stored_as
    if job.kind == "balance" and job.result:
        address = links.link_to("balance", run=job.result["run"])
    elif name and job.done:
        address = links.link_to("what-if", sweep=name) if job.kind == "sweep" else links.link_to("", run=name)
    elif details.command and job.result and st.query_params.get("job") != str(job.id):
        address = links.link_to("launch", job=job.id)
    else:
        return ""
    text = "See the result" if job.state == "done" else "See it so far"
    return f'<a class="alea-onward" href="{escape(address)}" target="_self">{text}</a>'


def _state(job: Job) -> str:
    about = "about " if job.kind in ("duel", "search", "balance") else ""
    played, left = f"{job.done:,} of {about}{job.total:,} games", _time_left(job)
    if job.state == "done" and job.ended:
        return f"done on {job.ended.astimezone():%d %b at %H:%M} · {job.done:,} games"
    if job.state == "running":
        return " · ".join(filter(None, [played if job.total else "starting", left]))
    state = "waiting" if job.state == "queued" else job.state
    return f"{state} after {played}" if job.done else state


def _time_left(job: Job) -> str:
    """From what this page has seen of late, so that no wait or pause counts as play."""
    everyone: dict[int, deque[tuple[float, int]]] = st.session_state.setdefault(_SEEN, {})
    if job.state != "running" or not job.done:
        everyone.pop(job.id, None)
        return ""
    seen = everyone.setdefault(job.id, deque(maxlen=_LOOKS_KEPT))
    if seen and job.done < seen[-1][1]:
        seen.clear()
    if not seen or job.done > seen[-1][1]:
        seen.append((time.monotonic(), job.done))
    left = seconds_left(seen, job.total)
    return "" if left is None else f"about {in_words(left)} left"
