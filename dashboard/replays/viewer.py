"""Shows one game, step by step."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import boards, parts, visit
from dashboard.boards.pieces import box
from dashboard.replays import controls, story
from sim.for_pages.common import AleaError, Verdict
from sim.for_pages.games import (
    CachedReplay,
    Chances,
    Lesson,
    Pulse,
    Replay,
    ReplayCache,
    Replayer,
    confinement_gap,
)
from sim.for_pages.results import Results, command_for
from sim.for_pages.service import NotAllowedError, ReplayTurns, replay_seen_by

_STYLE = Path(__file__).with_name("replay.css")
_PULSE_SECONDS = 0.5
_cache, _turns = ReplayCache(), ReplayTurns()


def show(results: Results) -> None:
    st.html(boards.STYLE)
    st.html(_STYLE)
    top, choices = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    try:
        with choices:
            index = controls.choose_game(results.manifest.games)
        if not _may_run_bots(results, index, top):
            return
        with _waiting("The bots are playing this game again") as pulse:
            game = _cache.game(results.folder, index, pulse, _turns.of(visit.person(), pulse))
        with choices:
            controls.choose_seat(game.whole.names[: results.manifest.players])
            wants_coach = results.game.can_imagine and controls.choose_coach()
        replay = game.seen_by(controls.linked_seat(results.manifest.players))
    except AleaError as error:
        with top:
            parts.failure("This game cannot be replayed.", error)
        return
    with top:
        _lead(game)
    with _waiting("The coach is thinking") as pulse:
        lesson = game.lesson(replay.watcher, pulse, _turns.of(visit.person(), pulse)) if wants_coach else None
    _step_through(results, replay, lesson, _chances(game, replay.watcher))


def _chances(game: CachedReplay, seat: int | None) -> Chances | None:
    if not game.whole.game.can_imagine:
        return None
    try:
        with _waiting("Working out the chances to win") as pulse:
            return game.chances(seat, pulse, _turns.of(visit.person(), pulse))
    except AleaError as error:  # the replay is worth showing without them
        parts.caption(f"The chances to win are not shown. {error}")
        return None


def _may_run_bots(results: Results, index: int, top: DeltaGenerator) -> bool:
    """Where bots cannot be confined, only the organiser may run one, and not by merely following a link."""
    agreed, is_organiser = f"unconfined bots of {results.folder.path}", visit.viewer().is_organiser
    if (is_organiser and st.session_state.get(agreed)) or not confinement_gap():
        return True
    with Replayer(results.folder) as replayer:
        gap = replayer.confinement_gap(index)
    if gap:
        visit.viewer().must_organise("replay a game whose bots this machine cannot confine")
        with top:
            parts.answer("A replay runs this game's bots.")
            parts.warning(gap)
            st.button("I trust this run's bots", on_click=st.session_state.update, args=({agreed: True},))
    return not gap


@contextmanager
def _waiting(text: str) -> Iterator[Pulse]:
    """Streamlit can stop a script only where it draws, so this lets a viewer leave and the server end."""
    place, started = st.empty(), time.monotonic()
    told = started

    def pulse() -> None:
        nonlocal told
        if (now := time.monotonic()) > told + _PULSE_SECONDS:
            told = now
            with place:
                parts.caption(f"{now - started:.0f} s so far.")

    try:
        with st.spinner(text):
            yield pulse
    finally:
        place.empty()


def _lead(game: CachedReplay) -> None:
    replay = game.whole
    verdict = replay.outcome.verdict(replay.names, replay.game.score_name)
    parts.answer(Verdict(f"Game {replay.record.index}: {verdict.headline}", sample=verdict.detail))
    if game.mismatch:
        parts.warning(game.mismatch)


@st.fragment
def _step_through(results: Results, replay: Replay, lesson: Lesson | None, chances: Chances | None) -> None:
    """A step shows the table before its move. One more step shows the end.

    The cache's replays and lessons are whole, since all viewers share them.
    """
    viewer = visit.viewer()
    try:
        replay = replay_seen_by(viewer, results, replay)
    except NotAllowedError:
        st.rerun()
    steps, index, seated = replay.steps, replay.record.index, replay.record.bots
    first_fault = next((step.number for step in steps if step.fault), 1)
    with st.container():
        number = controls.linked_step(len(steps) + 1, first_fault)
        seat = controls.EVERYONE if replay.watcher is None else replay.watcher
        controls.go(game=index, seat=seat, step=number)
        controls.stepper(number, len(steps) + 1, replay.round_starts)
    step = steps[number - 1] if number <= len(steps) else None
    position, move = (step.before, step.move) if step else (replay.end, None)
    marks = {mark.step.number: mark for mark in lesson.mistakes} if lesson else {}
    board = boards.draw(position, replay.names, replay.watcher, move, replay.options)
    parts.html(box("alea-replay", story.headline(replay, number), board, story.log(replay, number, marks)))
    with st.container():
        if step:
            story.show_details(replay, step, marks.get(number))
        is_hosted = step and step.is_decision and not results.manifest.bots[seated[step.seat]].builtin
        if is_hosted and viewer.is_organiser:  # the command is for this machine
            parts.caption("To stop in the debugger at this decision:")
            parts.copyable(command_for("replay", results.folder, index, "--debug", number))
    with st.container():
        if chances:
            story.show_chances(replay, chances, results.manifest.labels, number)
    story.show_faults(replay)
    if lesson:
        story.show_lesson(replay, lesson)
