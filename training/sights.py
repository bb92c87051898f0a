"""Positions as the networks see them. The policy's features are the bot's own; the critic sees more."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from bots.chip_trick import champion
from bots.chip_trick.champion import HAND, ROOMS, SEATS, VALUES
from sim.engine import bits
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of
from sim.engine.jit.views import view_maker
from sim.engine.seats import clockwise, seen_from
from sim.games.chip_trick import chips
from sim.games.chip_trick.game import GAME
from sim.games.chip_trick.rules import total

# The critic's further features.
HOLDER = champion.FEATURES  # a hidden chip, and who holds it
TRUE_ROOM = HOLDER + SEATS * VALUES
HOUSE_TOP = TRUE_ROOM + SEATS * 2 * ROOMS  # the next two chips of the house's stack
LEARNER = HOUSE_TOP + 2 * VALUES  # where a best response sits
CRITIC_FEATURES = LEARNER + SEATS
EVERYONE = -1  # in place of the learner's seat, in self-play

SIGHT = np.dtype(
    [
        ("features", np.int16, 64),
        ("public", np.int16),  # how many of them the policy sees
        ("count", np.int16),
        ("outputs", np.int8, (HAND, 3)),  # for each legal move
        ("moves", np.int8),
        ("seat", np.int8),
        ("earners", np.int8),  # once the round is over, and then the only field that counts
    ],
    align=True,
)

for _name in ("within", "limit_of", "room_place", "hidden_chips", "observe", "variant_of", "outputs_for"):
    compilable(getattr(champion, _name))
_view_at = view_maker(GAME)


def kernel(function: Callable[..., Any], *arguments: Any, **options: Any) -> Callable[..., Any]:
    """Compiled code that is kept until the bot or the records that it works on change."""
    sources = [Path(champion.__file__), Path(__file__), Path(__file__).with_name("rounds.py")]
    tag = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return machine_code.kernel(function, *arguments, tag=tag, **options)


@compiled_apart
def look(row: Record, rules: Record, sight: Record) -> None:
    """What the seat to move sees."""
    view: Any = _view_at(address_of(row), address_of(rules))
    sight.public, room = champion.observe(view, sight.features)
    sight.count, sight.moves, sight.seat, sight.earners = sight.public, len(view.legal), row.seat, 0
    for place in range(len(view.legal)):
        chip, leaves, rank = champion.outputs_for(view, place, room)
        sight.outputs[place, 0], sight.outputs[place, 1], sight.outputs[place, 2] = chip, leaves, rank


@compilable
def _note(sight: Record, feature: int) -> None:
    sight.features[sight.count] = feature
    sight.count += 1


@compiled_apart
def peek(state: Record, rules: Record, learner: int, sight: Record) -> None:
    """Add what only the critic sees."""
    limit = champion.limit_of(_view_at(address_of(state), address_of(rules)))
    for turn in range(1, state.seats):
        seat = clockwise(state.seat, turn, state.seats)
        hidden = chips.without(state.hands[seat], state.known[seat])
        for index in range(bits.count(hidden)):
            _note(sight, HOLDER + turn * VALUES + chips.any_chip(hidden, index) - 1)
        held = bits.count(state.hands[seat]) + bits.count(state.banked[seat])
        _note(sight, TRUE_ROOM + champion.room_place(turn, limit - total(state, seat), held))
    for place in range(2):
        if chips.in_line(state.house_top, place):
            _note(sight, HOUSE_TOP + place * VALUES + chips.in_line(state.house_top, place) - 1)
    if learner != EVERYONE:
        _note(sight, LEARNER + seen_from(state.seat, learner, state.seats))


def _look_at_rows(rows: np.ndarray, rules: np.ndarray, sights: np.ndarray) -> None:
    for index in range(len(rows)):
        look(rows[index], rules[0], sights[index])


def sights_of(rows: np.ndarray, rules: np.ndarray) -> np.ndarray:
    sights = np.zeros(len(rows), SIGHT)
    _looking(rows, rules, sights)
    return sights


_looking = kernel(
    _look_at_rows,
    machine_code.array(GAME.row_dtype),
    machine_code.array(GAME.rules_dtype),
    machine_code.array(SIGHT),
)
