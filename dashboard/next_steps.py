"""Offers to play more games: a button under `alea serve`, and otherwise a command."""

import json
import secrets
from typing import Any

import streamlit as st

from dashboard import links, parts, sheet, visit
from dashboard.launching import queue
from sim.for_pages.common import AleaError
from sim.for_pages.results import Results
from sim.for_pages.service import Launch, command_for_launch, digest_of, job_queue, launching


def offer(label: str, results: Results, kind: str, **options: Any) -> None:
    """A job under the rules of this run. The label is Alea's own text."""
    given: dict[str, Any] = {"like": results.name, **options}
    offer_launch(label, Launch(kind=kind, game=results.manifest.game, **given))


def offer_launch(label: str, spec: Launch) -> None:
    """Only the organiser can act on it, and a report's reader has no store."""
    if sheet.current() or not visit.viewer().is_organiser:
        return
    store = visit.settings().store
    if not visit.is_service():
        parts.caption(f"{label}:")
        parts.code(command_for_launch(spec, store))
        return
    asked = digest_of(json.dumps([label, spec.model_dump(mode="json")]).encode())
    request = f"{st.session_state.setdefault('next steps', secrets.token_hex(8))} {asked}"
    if launching.started_by(store, request) is None and st.button(label, key=f"alea-offer-{asked}"):
        try:
            launching.launch(visit.settings(), visit.viewer(), spec, request)
        except AleaError as error:
            parts.warning(str(error))
    if number := launching.started_by(store, request):
        queue.follow_quietly(store, job_queue.job(store, visit.viewer(), number))


def point_to_launch(kind: str, text: str) -> None:
    """On an empty page under `alea serve`."""
    address = parts.escaped(links.link_to("launch", kind=kind))
    parts.html(
        f'<div class="alea-actions"><a href="{address}" target="_self">{parts.escaped(text)}</a></div>'
    )
