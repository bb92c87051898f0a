"""What a diagnosis found: its prices, then each weakness with its positions."""

from pathlib import Path

import streamlit as st

from dashboard import boards, links, parts
from dashboard.boards.pieces import box
from sim.for_pages.common import counted
from sim.for_pages.diagnoses import Diagnosis, Example, Weakness, price_chart, report, trials

_STYLE = Path(__file__).with_name("diagnosis.css")


def show(diagnosis: Diagnosis, colour: str) -> None:
    parts.warnings(trials.warnings(diagnosis.setting))
    if diagnosis.weaknesses:
        parts.chart(price_chart(diagnosis, colour))
    if method := report.method(diagnosis):
        parts.caption(" ".join(method))
    st.html(boards.STYLE)
    st.html(_STYLE)
    for place, weakness in enumerate(diagnosis.weaknesses):
        # The label holds only the game's own words.
        with st.expander(f"**{report.price(weakness, is_first=place == 0)}**", expanded=place == 0):
            _show_weakness(diagnosis, weakness)


def _show_weakness(diagnosis: Diagnosis, weakness: Weakness) -> None:
    parts.bullets(report.habits(weakness), "alea-habits")
    parts.caption(f"Its price was measured on {counted(weakness.gain.deals, 'deal')}.")
    titles = [f"Position {number}" for number in range(1, len(weakness.examples) + 1)]
    places = st.tabs(titles) if titles else []
    for example, place in zip(weakness.examples, places, strict=True):
        with place:
            _show_example(diagnosis, weakness, example)


def _show_example(diagnosis: Diagnosis, weakness: Weakness, example: Example) -> None:
    told = report.shown(diagnosis, weakness, example)
    options = told.position.game.options.model_validate(diagnosis.setting.manifest.options)
    board = boards.draw(told.position, told.names, example.seat, example.move, options)
    parts.html(box("alea-position", box("advice", told.advice), board))
    seen = "This is what the bot saw, with its own move marked."
    if diagnosis.run:
        step = {"run": diagnosis.run, "game": example.game, "seat": example.seat, "step": example.number}
        replay = parts.Link("Replay the game from this move", links.link_to("replay", **step))
        parts.text(f"{seen} ", replay, ".")
    else:
        parts.text(f"{seen} The game is no longer in the store, so it cannot be replayed.")
    with parts.folded("The round so far"):
        parts.bullets(told.story, "alea-round")
    if told.test:
        with parts.folded("A test that passes once the bot makes the better move"):
            parts.copyable(told.test)
