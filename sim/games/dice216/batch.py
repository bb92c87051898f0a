"""The views of 216 as arrays. Help cards are 13 counts, indexed by their `number`."""

from typing import Any

import numpy as np

from sim.engine.batch import bit_table, house_of, repeated, structured, turned
from sim.engine.view import PlainRecord
from sim.games.dice216.dice import roll_number
from sim.games.dice216.moves import MOVES
from sim.games.dice216.state import MOST_EVENTS
from sim.games.dice216.view import View


def _faces(packed: np.ndarray) -> np.ndarray:
    return ((packed[..., None] >> 3 * np.arange(3)) & 7).astype(np.int8)


def batch_views(rows: np.ndarray, rules: np.ndarray) -> np.ndarray:
    deck = rules[0]
    seats, slots, dice = int(deck["seats"]), int(deck["display"]), _faces(rows["dice"])
    filled, cards = bit_table(rows["filled"], slots), rows["display"][:, :slots]
    rolls = deck["rolls"][cards] * filled
    faces: Any = dice.T.astype(np.int64)
    happened = np.arange(MOST_EVENTS) < rows["events"][:, None]
    events = rows["history"] * happened
    return structured(
        legal=bit_table(rows["legal"], MOVES),
        dice=dice,
        can_reroll=rows["untouched"],
        perfect=rows["untouched"],
        display_number=np.where(filled, cards, -1),
        display_points=deck["points"][cards] * filled,
        display_met=(rolls >> np.asarray(roll_number(faces))[:, None]) & 1 == 1,
        display_rolls=rolls,
        help_cards=rows["hand"],
        help_discards=rows["discards"],
        pile=bit_table(rows["pile"], 32).reshape(len(rows), -1)[:, : deck["cards"]],
        scores=turned(rows, "scores", seats),
        help_counts=turned(rows, "help_counts", seats),
        round=rows["round"],
        seat=rows["seat"],
        house=house_of(rows),
        history_length=rows["events"],
        history_seat=(((events & 7) - rows["seat"][:, None]) % seats * happened).astype(np.int8),
        history_move=((events >> 3) & 63).astype(np.int8),
        history_dice=_faces(events >> 9),
        history_points=(events >> 18).astype(np.int16),
        rules=repeated(len(rows), **View._fields["rules"].read(PlainRecord(rules))._asdict()),
    )
