"""Under `alea serve`, the organiser plays the deck on show without leaving the editor."""

from typing import Any

import streamlit as st

from dashboard import parts, visit
from dashboard.decks import editor, takeaway
from dashboard.decks.draft import USUAL_DISPLAY, Draft
from dashboard.launching import fields, outcomes, queue, starter
from sim.for_pages.common import Store
from sim.for_pages.dice216 import GAME, STAND_IN, stand_in_deck
from sim.for_pages.service import Attachment, Launch, Value, digest_of, job_queue, launching

_COMPARE, _TUNE = "Compare it", "Tune it"
_USUAL_GAMES = 20_000


def show(draft: Draft, store: Store) -> None:
    """Of a draft without problems."""
    st.html(queue.STYLE)
    parts.heading("Play this deck")
    purpose = st.radio(
        "What for",
        [_COMPARE, _TUNE],
        key="deck trial",
        horizontal=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    spec, missing = _comparison(draft, store) if purpose == _COMPARE else (_tuning(draft, store), "")
    # An edit, or another choice, makes it another request.
    request = f"{starter.request()} {digest_of(spec.model_dump_json().encode())}"
    if started := launching.started_by(store, request):
        outcomes.follow(store, job_queue.job(store, visit.viewer(), started), leads_the_page=False)
    else:
        starter.show(spec, request, missing)


def _comparison(draft: Draft, store: Store) -> tuple[Launch, str]:
    stem, before = takeaway.file_stem(draft), editor.origin(store)
    is_edited = before is not None and before.cards not in ((), draft.cards)
    first = _as_value(before, f"{stem}-before") if before and is_edited else STAND_IN
    called = "the stand-in deck" if first == STAND_IN else "the deck that it came from"
    parts.caption(f"This plays your deck and {called} with the same luck, and shows what changes.")
    second = _as_value(draft, stem)
    spec = Launch(vary={"deck": (first, second)}, **_asked("sweep", draft, store))
    return spec, "It is still the stand-in deck. Change a card, or upload a deck." if first == second else ""


def _tuning(draft: Draft, store: Store) -> Launch:
    parts.caption("This suggests points that match how hard each card is. Your deck does not change.")
    given = _asked("tuning", draft, store)
    given["rules"]["deck"] = _as_value(draft, takeaway.file_stem(draft))
    narrow, wide = st.columns([1, 2])
    with narrow:
        points = fields.option("tuning", "points", "deck")
    rows = {f"{line.row}: {card.label}": draft.saved_row(line) for line, card in draft.checked.cards}
    locked = wide.multiselect("Locked cards", rows, key="deck locks", placeholder="They keep their points")
    given |= {"points": points, "locks": tuple(f"row {rows[card]}" for card in locked)}
    return Launch(**given)


def _asked(kind: str, draft: Draft, store: Store) -> dict[str, Any]:
    given: dict[str, Any] = {"kind": kind, "game": GAME.name}
    given["rules"] = {} if draft.display == USUAL_DISPLAY else {"display": draft.display}
    bots, players, games = st.columns(3)
    with bots:
        given["bots"] = fields.bots(store, GAME, "deck", [GAME.coach])
    with players:
        given["players"] = fields.players(GAME, "deck")
    with games:
        given["games"] = fields.option(kind, "games", "deck", _USUAL_GAMES)
    if "/" in "".join(given["bots"]):
        given["lifts_mean_time"] = fields.lifts_mean_time(visit.settings().mean_time, "deck")
    return given


def _as_value(draft: Draft, stem: str) -> Value:
    """A card that is set aside would shift the rows that locks name."""
    if draft.cards == stand_in_deck().objectives and len(draft.cards) == len(draft.lines):
        return STAND_IN
    return Attachment.of(f"{stem}.csv", draft.as_csv())
