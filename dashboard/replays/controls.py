"""The controls of a replay. The link is their only memory: each reads it, and writes to it when changed."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

from dashboard import parts
from sim.for_pages.common import InvalidOptionError

Value = TypeVar("Value")
EVERYONE = "all"


def go(**choices: object) -> None:
    """None takes a choice out of the link."""
    link = st.query_params.to_dict()
    changed = {key: str(value) for key, value in (link | choices).items() if value is not None}
    if changed != link:
        st.query_params.from_dict(changed)


def forget_other_run(run: str) -> None:
    """A game's number means nothing in another run."""
    if st.session_state.get("replayed run", run) != run:
        go(game=None, seat=None, step=None)
    st.session_state["replayed run"] = run


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text.strip()) else None


def _linked(
    widget: Callable[..., Any],
    label: str,
    name: str,
    linked: Value,
    write: Callable[[Value], None],
    **more: Any,
) -> None:
    state, key = st.session_state, f"replay's {name}"
    if key not in state or state[key] != linked:
        state[key] = linked
    widget(label, key=key, on_change=lambda: write(state[key]), **more)


def choose_game(games: int) -> int:
    """It may be out of range, which the replay then says."""
    text = st.query_params.get("game", "0")
    index = _number(text)
    _linked(
        st.number_input,
        f"Game, 0 to {games - 1:,}",
        "game",
        index if index is not None and abs(index) < 2**53 else None,
        lambda chosen: go(game=chosen, step=None),
        step=1,
        width=150,
    )
    if index is None:
        raise InvalidOptionError(
            f"The link's game {text[:40]!r} is not a number. Give one from 0 to {games - 1}."
        )
    return index


def linked_seat(players: int) -> int | None:
    text = st.query_params.get("seat", EVERYONE)
    if text.lower() == EVERYONE:
        return None
    if (seat := _number(text)) not in range(players):
        raise InvalidOptionError(
            f"This game has no player in seat {text[:40]!r}. Give 0 to {players - 1}, or all."
        )
    return seat


def choose_seat(players: Sequence[str]) -> None:
    seats = {str(at): f"What seat {at} saw: {name}" for at, name in enumerate(players)}
    labels = {EVERYONE: "Everything", **seats}
    linked = st.query_params.get("seat", EVERYONE).lower()
    _linked(
        st.selectbox,
        "Show",
        f"seat among {players}",
        linked if linked in labels else None,
        lambda chosen: go(seat=chosen),
        options=list(labels),
        format_func=labels.__getitem__,
        width=260,
    )


def choose_coach() -> bool:
    is_on = st.query_params.get("coach") == "on"
    _linked(st.toggle, "Ask the coach", "coach", is_on, lambda chosen: go(coach="on" if chosen else None))
    return is_on


def linked_step(last: int, default: int) -> int:
    text = st.query_params.get("step", str(default))
    number = _number(text)
    if number is not None and 0 <= number <= last:
        return max(number, 1)
    nearest = last if number and number > last else 1
    parts.warning(f"This game has no step {text[:40]!r}: it has 1 to {last}. This is step {nearest}.")
    return nearest


def stepper(number: int, last: int, round_starts: Sequence[int]) -> None:
    def step_to(pick: Callable[[int], int]) -> None:
        # From the link, not from `number`: a held key outruns the drawing.
        go(step=min(max(pick(_number(st.query_params.get("step", "")) or number), 1), last))

    buttons: Mapping[str, tuple[str, str | None, Callable[[int], int]]] = {
        "Round before": ("first_page", None, lambda at: max((s for s in round_starts if s < at), default=1)),
        "Back": ("chevron_left", "Left", lambda at: at - 1),
        "Next": ("chevron_right", "Right", lambda at: at + 1),
        "Next round": ("last_page", None, lambda at: min((s for s in round_starts if s > at), default=last)),
    }
    with st.container(horizontal=True, vertical_alignment="center", key="alea-stepper"):
        for label, (icon, shortcut, pick) in buttons.items():
            st.button(
                label,
                icon=f":material/{icon}:",
                shortcut=shortcut,
                type="primary" if label == "Next" else "secondary",
                disabled=min(max(pick(number), 1), last) == number,
                on_click=step_to,
                args=(pick,),
            )
        _linked(
            st.slider,
            "Step",
            f"step of {last}",
            number,
            lambda chosen: go(step=chosen),
            min_value=1,
            max_value=last,
            label_visibility="collapsed",
        )
