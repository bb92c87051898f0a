"""Under `alea serve`, the organiser plays the deck on show without leaving the editor."""

from typing import Any

import streamlit as st

from dashboard import parts, visit
from dashboard.decks import editor, takeaway
from dashboard.decks.draft import USUAL_DISPLAY, Draft, Line
from dashboard.launching import fields, outcomes, queue, starter
from sim.for_pages.common import Store
from sim.for_pages.dice216 import GAME, STAND_IN, stand_in_deck
from sim.for_pages.service import Attachment, Launch, Value, digest_of, job_queue, launching

_COMPARE, _JUDGE, _TUNE = "Compare it", "Get its report card", "Tune it"
_ORIGIN = "the deck that it came from"
_USUAL_GAMES = 20_000


def show(draft: Draft, store: Store) -> None:
    """Of a draft without problems."""
    st.html(queue.STYLE)
    parts.heading("Play this deck")
    purpose = st.radio(
        "What for",
        [_COMPARE, _JUDGE, _TUNE],
        key="deck trial",
        horizontal=True,
        label_visibility="collapsed",
        persist_state="session",
    )
    if purpose == _COMPARE:
        spec, missing = _comparison(draft, store)
    else:
        spec, missing = (_tuning if purpose == _TUNE else _report_card)(draft, store), ""
    # An edit, or another choice, makes it another request.
    request = f"{starter.request()} {digest_of(spec.model_dump_json().encode())}"
    if started := launching.started_by(store, request):
        outcomes.follow(store, job_queue.job(store, visit.viewer(), started), leads_the_page=False)
    else:
        starter.show(spec, request, missing)


def _comparison(draft: Draft, store: Store) -> tuple[Launch, str]:
    stem, before = takeaway.file_stem(draft), editor.origin(store)
    is_edited = before is not None and before.cards not in ((), draft.cards)
    rivals = editor.others(store)
    if before and is_edited:
        rivals = {_ORIGIN: lambda: before, **rivals}
    rivals = dict(sorted(rivals.items(), key=lambda item: (item[0] != _ORIGIN, item[0] != STAND_IN)))
    second = _as_value(draft, stem)
    first, missing = second, "It is still the stand-in deck. Change a card, or upload a deck."
    if rivals:
        chosen = st.selectbox("Compare with", list(rivals), key=f"deck rival {is_edited}", width=320)
        parts.caption("This plays your deck and that one with the same luck, and shows what changes.")
        rival = rivals[chosen]()
        first = _as_value(
            rival, f"{stem}-before" if chosen == _ORIGIN else f"other-{takeaway.file_stem(rival)}"
        )
        missing = "Both decks have the same cards. Change a card, or choose another deck."
        if rival.cards != draft.cards:
            missing = "" if rival.cards else "That deck has problems. Fix them, or choose another."
    return Launch(vary={"deck": (first, second)}, **_asked("sweep", draft, store)), missing


def _tuning(draft: Draft, store: Store) -> Launch:
    parts.caption("This suggests points that match how hard each card is. Your deck does not change.")
    given = _asked("tuning", draft, store)
    given["rules"]["deck"] = _as_value(draft, takeaway.file_stem(draft))
    narrow, wide = st.columns([1, 2])
    with narrow:
        points = fields.option("tuning", "points", "deck")
    with wide:
        locked = _choose_locks(draft)
    given |= {"points": points, "locks": tuple(f"row {draft.saved_row(line)}" for line in locked)}
    return Launch(**given)


def _choose_locks(draft: Draft) -> list[Line]:
    """A lock belongs to its row, whatever the card is called. New names take a new box."""
    lines, kept = (
        {f"{line.row}: {card.label}": line for line, card in draft.checked.cards},
        editor.locked_rows(),
    )
    key = f"deck locks {digest_of(repr([draft.name, *lines]).encode())}"
    if key not in st.session_state:
        st.session_state[key] = [name for name, line in lines.items() if line.row in kept]
    chosen = [
        lines[name]
        for name in st.multiselect("Locked cards", lines, key=key, placeholder="They keep their points")
    ]
    kept.difference_update(line.row for line in lines.values())
    kept.update(line.row for line in chosen)
    return chosen


def _report_card(draft: Draft, store: Store) -> Launch:
    parts.caption("This says whether the seats, the cards and the length are fine with your deck.")
    given = _asked("balance", draft, store)
    given["rules"]["deck"] = _as_value(draft, takeaway.file_stem(draft))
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
