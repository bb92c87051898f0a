"""Where a deck comes from, and the table that edits it. Each source keeps its own edits."""

import contextlib
import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from streamlit.typing import UploadedFile

from dashboard import links, parts, uploads, visit
from dashboard.choices import manifests, newest_first
from dashboard.decks.draft import NEW, NUMBERS, Draft, Line
from sim.for_pages.common import AleaError, Store, StoreError
from sim.for_pages.dice216 import GAME, KINDS, STAND_IN, Deck, DeckError, Kind, Options, stand_in_deck
from sim.for_pages.results import RunFolder
from sim.for_pages.service import job_queue

LONGEST_LINK = 6000  # characters of a packed deck; proxies often refuse a request line over 8 kB
_OPEN, _SOURCE, _UPLOAD, _ENCODING = "open decks", "deck source", "deck upload", "deck encoding"
_RUN, _FILE, TUNING = "run ", "file ", "tuning "
_HINTS = {
    "row": "The card's row in the file.",
    "faces": "If the kind needs them, such as 1 2. For the kind rolls: 1 1 2 / 3 3 6.",
    "total": "For the kinds with a sum: 3 to 18.",
    "copies": "Empty means 1. Type 0 to leave the card out.",
}


@dataclass
class _OpenDecks:
    """What one viewer has open, by source."""

    originals: dict[str, Draft] = field(default_factory=dict)  # of the stand-in and of runs
    uploads: dict[str, Draft] = field(default_factory=dict)  # as they came
    bases: dict[str, Draft] = field(default_factory=dict)  # what the table was last filled with
    drafts: dict[str, Draft] = field(default_factory=dict)
    locks: dict[str, set[str]] = field(default_factory=dict)  # the rows whose points a tuning keeps
    undone: int = 0  # how often all edits were undone, which takes a new table
    draws: int = 0  # of the page
    was_asked_for: bool = False  # whether the first link named a deck
    source: str = ""
    refusal: DeckError | None = None  # of the file in the uploader


def _open_decks() -> _OpenDecks:
    return st.session_state.setdefault(_OPEN, _OpenDecks())


def origin(store: Store) -> Draft | None:
    """What the deck on show began as. A link holds only the edits, and may name any source."""
    decks = _open_decks()
    source = decks.source
    with contextlib.suppress(AleaError, KeyError, ValueError):
        if source.startswith(TUNING):
            job = job_queue.job(store, visit.viewer(), int(source.removeprefix(TUNING)))
            return Draft.of_deck(Deck.model_validate(job.result["given_deck"]))
        if source == STAND_IN or source.startswith(_RUN):
            return decks.originals.get(source) or _original(store, source)
    return decks.uploads.get(source)


def others(store: Store) -> dict[str, Callable[[], Draft]]:
    """Every other deck that could be opened here, by its source."""
    decks = _open_decks()
    found = {source: functools.partial(_original, store, source) for source in _stored_sources(store)}
    opened = {source: functools.partial(decks.drafts.__getitem__, source) for source in decks.drafts}
    return {source: read for source, read in (opened | found).items() if source != decks.source}


def locked_rows() -> set[str]:
    decks = _open_decks()
    return decks.locks.setdefault(decks.source, set())


def offer_to_undo() -> None:
    decks, original = _open_decks(), origin(visit.settings().store)

    def undo() -> None:
        assert original
        decks.undone += 1
        decks.drafts[decks.source] = original
        if decks.source not in decks.uploads:
            decks.originals[decks.source] = original

    if (
        original
        and original.lines != decks.drafts[decks.source].lines
        and not decks.source.startswith(TUNING)
    ):
        st.button("Undo all edits", on_click=undo, type="tertiary")


def _stored_sources(store: Store) -> list[str]:
    known = manifests(store)
    runs = [_RUN + name for name in newest_first(store) if (run := known.get(name)) and run.game == GAME.name]
    return [STAND_IN, *runs]


def refusal() -> DeckError | None:
    return _open_decks().refusal if st.session_state.get(_UPLOAD) else None


def choose_source(store: Store) -> None:
    decks = _open_decks()
    decks.draws += 1
    if decks.draws == 1:
        decks.was_asked_for = "from" in st.query_params
    if not decks.drafts and "cards" in st.query_params:
        try:
            decks.drafts[st.query_params.get("from") or STAND_IN] = Draft.unpacked(st.query_params["cards"])
        except AleaError as error:
            parts.warning(str(error))
    sources = list(dict.fromkeys([*_stored_sources(store), *decks.drafts]))
    links.restore(_SOURCE, "from", sources)
    chooser, uploader, beside = st.columns([1, 2, 1])
    decks.source = chooser.selectbox("Start from", sources, key=_SOURCE, persist_state="session")
    label = "Or upload a deck, as CSV or xlsx of up to 5 MB"
    uploader.file_uploader(label, key=_UPLOAD, max_upload_size=5, on_change=_take_upload)
    with beside:
        uploads.choose_encoding(_ENCODING, on_change=_take_upload)
    if opened := decks.uploads.get(decks.source):
        uploads.show_names(opened.name, opened.encoding, (line.name for line in opened.lines))
    links.record("from", [decks.source])
    if decks.source not in decks.drafts:
        decks.drafts[decks.source] = decks.originals[decks.source] = _original(store, decks.source)


def _original(store: Store, source: str) -> Draft:
    if source == STAND_IN:
        return Draft.of_deck(stand_in_deck())
    manifest = RunFolder.open(store, source.removeprefix(_RUN)).manifest
    try:
        options = Options.model_validate(manifest.options)
    except ValueError:
        raise StoreError(f"The rules of {source} cannot be read. Start from another deck.") from None
    return Draft.of_deck(options.deck, options.display)


def _take_upload() -> None:
    decks, file = _open_decks(), st.session_state[_UPLOAD]
    decks.refusal = None
    if not isinstance(file, UploadedFile):  # the server may have dropped it for newer ones
        return
    try:
        draft = Draft.of_file(file.getvalue(), file.name, st.session_state.get(_ENCODING))
    except DeckError as error:
        decks.refusal = error
        return
    first = _FILE + file.name
    names = itertools.chain([first], (f"{first} ({number})" for number in itertools.count(2)))
    source = st.session_state[_SOURCE] = next(name for name in names if name not in decks.drafts)
    decks.drafts[source] = decks.uploads[source] = draft


def edit() -> Draft:
    """Draws the table of the chosen source, and gives what it holds now."""
    decks = _open_decks()
    source, key = decks.source, f"deck table {decks.undone} of {decks.source}"
    if key not in st.session_state:  # Streamlit forgets the edits of a table that was out of sight
        decks.bases[source] = decks.drafts[source]
    base = decks.bases[source]
    kinds = list(dict.fromkeys([*KINDS, *filter(None, (line.kind for line in base.lines))]))
    config = {
        column: st.column_config.TextColumn(
            help=_HINTS.get(column),
            width=60 if column in ("row", *NUMBERS) else 130,
            alignment="right" if column in NUMBERS else "left",
            disabled=column == "row",
            default=NEW if column == "row" else None,
        )
        for column in Line._fields
    }
    rows = st.data_editor(
        [line._asdict() for line in base.lines or [Line.of(NEW, {})]],
        key=key,
        num_rows="dynamic",
        height=388,
        placeholder="",
        column_config=config | {"kind": st.column_config.SelectboxColumn(options=kinds, width=140)},
    )
    if (draft := base.with_rows(rows)) != decks.drafts[source]:  # else it need not be checked again
        decks.drafts[source] = draft
    _keep_in_link(decks, decks.originals.get(source))
    return decks.drafts[source]


def show_kinds() -> None:
    def needs(kind: Kind) -> str:
        faces = {0: "", 1: "1 face", 3: "2 or 3 faces"}.get(max(kind.face_counts), "rolls of 3 faces")
        return " and ".join(filter(None, [faces, "a total" if kind.has_total else ""]))

    with parts.folded("The kinds of card"):
        rows = [[name, needs(kind), kind.words.format(faces="…", total="…")] for name, kind in KINDS.items()]
        parts.table(["Kind", "Needs", "Met by"], rows, "kinds")


def _keep_in_link(decks: _OpenDecks, original: Draft | None) -> None:
    """And in the browser's tab, for a reader who reloads another page and then comes back."""
    draft = decks.drafts[decks.source]
    packed = "" if draft == original else draft.packed()
    fits = 0 < len(packed) <= LONGEST_LINK
    links.record("cards", [packed] if fits else [])
    if fits:
        code = (
            f"sessionStorage.aleaDeck = '{links.link_to('deck', **{'from': decks.source, 'cards': packed})}'"
        )
    elif decks.draws == 1 and not decks.was_asked_for:
        code = "if (sessionStorage.aleaDeck) location.replace(sessionStorage.aleaDeck)"
    else:
        code = "delete sessionStorage.aleaDeck" if decks.draws > 1 else ""
    parts.script("deck", code)
    if len(packed) > LONGEST_LINK:
        parts.note("This deck is too long for the page's link. Save it before you reload or close the page.")
