"""What has become of one submission: its check, its placement and its rank."""

from typing import NamedTuple

import streamlit as st

from dashboard import live, parts, visit
from dashboard.ladders import standing
from dashboard.submitting import findings
from sim.for_pages.common import Store, Verdict
from sim.for_pages.contests import zone_for
from sim.for_pages.games import get_game
from sim.for_pages.results import Registry
from sim.for_pages.service import Arrival, Board, Receipt, Rung, receipts, times

_LOOK_SECONDS, _SETTLING_LOOK_SECONDS, _NEIGHBOURS = 1, 5, 5


class _Stage(NamedTuple):
    receipt: Receipt
    arrival: Arrival | None = None
    rung: Rung | None = None
    board: Board = Board()

    @property
    def is_decided(self) -> bool:
        return self.receipt.outcome != "waiting" and not self.arrival


def show(store: Store, receipt: Receipt) -> None:
    def now() -> _Stage:
        return _stage(store, receipts.receipt(store, visit.viewer(), receipt.id))

    stage = _stage(store, receipt)
    if stage.is_decided:
        _show_stage(store, stage)
    else:
        live.keep_drawing(
            "submission",
            lambda: _show_stage(store, now()),
            lambda: (latest := now()).is_decided or latest.receipt.outcome != receipt.outcome,
            _LOOK_SECONDS,
        )
    if stage.rung:
        _show_place(stage.rung, stage.board)
    if receipt.outcome == "unchanged":
        parts.note("Exactly this version was already registered, so nothing has changed.")
    for note in receipts.notes_on(store, receipt):
        parts.note(note)
    if receipt.check:
        findings.show(receipt.check)
    parts.caption(
        f"Receipt {receipt.id}: {receipt.file_name} from {receipt.author}, received "
        f"{times.shown(receipt.received, zone_for(store, receipt.author))}. SHA-256: {receipt.digest[:16]}."
    )
    if stage.rung and stage.rung.provisional:
        live.keep_drawing("rank", lambda: None, lambda: now().rung != stage.rung, _SETTLING_LOOK_SECONDS)


def _stage(store: Store, receipt: Receipt) -> _Stage:
    bot = receipt.bot
    if not (bot and receipt.is_accepted and any(each.bot == bot for each in Registry(store).standing())):
        return _Stage(receipt)
    board, arrivals = standing.read(store, bot.game, get_game(bot.game).default_players)
    if rung := next((each for each in board.rungs if each.bot == bot), None):
        return _Stage(receipt, rung=rung, board=board)
    return _Stage(receipt, next((each for each in arrivals if each.bot == bot), Arrival(bot, "queued", 0, 0)))


def _show_stage(store: Store, stage: _Stage) -> None:
    parts.answer(_sentence(stage))
    if (arrival := stage.arrival) and arrival.total:
        st.progress(min(1, arrival.done / arrival.total), standing.progress_in_words(arrival))
    if not stage.is_decided:
        standing.show_runner_state(store)
        parts.caption("You may close this page. Its link will bring you back to this submission.")


def _sentence(stage: _Stage) -> Verdict | str:
    receipt = stage.receipt
    name = receipt.bot.name if receipt.bot else receipt.file_name
    if receipt.outcome == "waiting":
        return f"{name} has arrived, and is being checked."
    if receipt.outcome == "refused":
        return f"{name} failed its check, and was not registered."
    if stage.rung:
        return standing.place_in_words(stage.rung, stage.board)
    if stage.arrival:
        return f"{name} passed its check, and {standing.state_in_words(stage.arrival)}."
    return f"This version of {name} passed its check, and has since been replaced or retired."


def _show_place(rung: Rung, board: Board) -> None:
    if rung.elo is not None:
        if rung.provisional:
            parts.caption(standing.PROVISIONAL_MEANS)
        rated = [each for each in board.rungs if each.elo is not None]
        first = max(0, min(rated.index(rung) - _NEIGHBOURS // 2, len(rated) - _NEIGHBOURS))
        standing.show_chart(rated[first : first + _NEIGHBOURS], board)
        if rung.flag:
            parts.warning(f"Be careful with its rating: {rung.flag}.")
    if rung.faults:
        parts.warning(f"It forfeited {rung.faults:,} of its games. The link below shows why.")
    page = parts.Link("its page", standing.link(rung.bot, get_game(rung.bot.game).default_players))
    parts.text("See ", page, " for its record against each rival, its faults and replays, and challenges.")
