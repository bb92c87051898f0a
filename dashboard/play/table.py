"""A game in play: the board as the person's seat sees it, and their moves."""

import re
from typing import NamedTuple

import streamlit as st

from dashboard import boards, parts, visit
from dashboard.boards.pieces import box
from dashboard.play import form, story
from dashboard.play.panel import Panel, panel_of
from dashboard.play.waiting import waiting
from sim.for_pages.common import AleaError
from sim.for_pages.games import Ending, Hint, PlayedMove, Scene
from sim.for_pages.service import OpenGames

_DRAFT = "play's draft"
# The form may have been scrolled. This runs again only when its table changes.
_TO_TOP = """<span class="alea-to-top" data-table="{}"></span>
<script>document.querySelector("[data-testid=stMain]").scrollTo(0, 0)</script>"""


class _Draft(NamedTuple):
    """What the person has done towards one move."""

    table_id: str
    number: int
    picked: frozenset[int] | None = None  # None leaves it to the hint
    wants_hint: bool = False
    showdowns_seen: int = 0

    def keep(self) -> None:
        st.session_state[_DRAFT] = self

    def latest(self) -> "_Draft":
        kept: _Draft = st.session_state.get(_DRAFT, self)
        return kept if (kept.table_id, kept.number) == (self.table_id, self.number) else self

    def toggle(self, die: int, shown: frozenset[int]) -> None:
        """From the latest picks, since quick clicks outrun the drawing."""
        latest = self.latest()
        latest._replace(picked=(shown if latest.picked is None else latest.picked) ^ {die}).keep()


@st.fragment
def show(open_games: OpenGames, table_id: str) -> None:
    try:
        with waiting("The bots are thinking") as pulse:
            scene = open_games.scene(table_id, pulse)
            draft = _Draft(table_id, scene.number).latest()
            hint = open_games.hint(table_id, scene.number, pulse) if draft.wants_hint else None
        ended = [told for told in scene.news if told.showdown and told.showdown.after.legal]
        if unseen := ended[draft.showdowns_seen :]:
            _show_showdown(scene, unseen[0], draft)
        else:
            _show_scene(open_games, scene, draft, hint)
    except AleaError as error:
        parts.failure("This game cannot go on.", error)
        _offer_new_game()


def _show_showdown(scene: Scene, told: PlayedMove, draft: _Draft) -> None:
    """The next round is dealt by now, but stays out of sight until the person asks for it."""
    assert told.showdown
    parts.answer(f"Round {told.round} is over.")
    with st.container(key="alea-showdown"):
        parts.html(box("alea-notices", box("result", told.showdown.words)))
        parts.html(boards.draw_showdown(told.showdown, scene.names))
        seen = draft._replace(showdowns_seen=draft.showdowns_seen + 1)
        key = f"alea-next-{draft.table_id[:6]}-{told.round}"
        st.button("Deal the next round", key=key, type="primary", on_click=seen.keep)


def _show_scene(open_games: OpenGames, scene: Scene, draft: _Draft, hint: Hint | None) -> None:
    position, ending, panel = scene.position, scene.ending, panel_of(scene.position.game, scene.options)
    parts.answer(ending.verdict if ending else panel.task(position.view()))
    st.html(_TO_TOP.format(parts.escaped(draft.table_id)), unsafe_allow_javascript=True)
    with st.container(key="alea-play"):
        parts.html(story.notices(scene))
        parts.html(story.log(scene, panel))
        parts.html(boards.draw(position, scene.names, None if ending else scene.seat, None, scene.options))
        # The key alternates, and play.css then holds off clicks for a moment: see there.
        turns = sum(told.seat == scene.seat for told in scene.story)
        with st.container(key=f"alea-rail-{turns % 2}", gap="xsmall"):
            if ending:
                _show_ending(open_games, draft.table_id, ending)
            else:
                _show_moves(open_games, scene, panel, draft, hint)
    with parts.folded("How to play"):
        parts.bullets(panel.rules(scene.options, position["players"]), "alea-rules")
    if ending:
        parts.caption(
            f"To get this deal again, play game 0 of a run with these rules and the seed {ending.seed}."
        )
    else:
        _offer_new_game()


def _show_moves(open_games: OpenGames, scene: Scene, panel: Panel, draft: _Draft, hint: Hint | None) -> None:
    """Each key names its move's number, so a button that is out of date can never stand for a later move."""
    view, turn = scene.position.view(), f"{draft.table_id[:6]}-{scene.number}"
    picked = draft.picked
    if picked is None:
        picked = panel.dice_of(hint.move) if hint else frozenset()
    with st.container(horizontal=True, vertical_alignment="center", key="alea-advice"):
        parts.html(box("alea-hint", hint.words) if hint else box("alea-advice", panel.advice(view)))
        if not hint:
            asking = draft._replace(picked=None, wants_hint=True)
            st.button("Hint", key=f"alea-ask-{turn}", icon=":material/lightbulb:", on_click=asking.keep)
    with st.container(horizontal=True, vertical_alignment="center", key="alea-moves", gap="xsmall"):
        for die, face in enumerate(panel.dice(view)):
            st.button(
                f"{'Keep' if die in picked else 'Pick'} the {face}",
                key=f"alea-die-{face}-{turn}-{die}",
                type="primary" if die in picked else "secondary",
                on_click=draft.toggle,
                args=(die, picked),
            )
        for place, (label, move, look) in enumerate(panel.choices(view, picked)):
            st.button(
                re.sub(r"[\\`*_~$:<>\[\]]", r"\\\g<0>", label),  # it is read as Markdown
                key=f"alea-move-{look}-{turn}-{place}-{move}",
                type="primary" if hint and move == hint.move else "secondary",
                disabled=move is None,
                on_click=_play,
                args=(open_games, draft, move),
            )


def _play(open_games: OpenGames, draft: _Draft, move: int) -> None:
    open_games.play(draft.table_id, draft.number, move)


def _show_ending(open_games: OpenGames, table_id: str, ending: Ending) -> None:
    parts.text(ending.details)
    for message in open_games.fault_messages(table_id, visit.viewer()):
        parts.code(message)
    with st.container(horizontal=True):
        wants_rematch = st.button("Rematch", type="primary")
        _offer_new_game()
    if wants_rematch:
        form.begin(open_games, lambda pulse: open_games.rematch(table_id, pulse, visit.person()))


def _offer_new_game() -> None:
    if st.button("New game"):
        st.query_params.clear()
        st.rerun()
