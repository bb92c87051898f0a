"""The views of 12 Chip Trick as arrays. A set of chips is 13 counts, indexed by value."""

import numpy as np

from sim.engine.batch import bit_table, house_of, repeated, structured, turned
from sim.engine.extras import named_values
from sim.engine.view import PlainRecord
from sim.games.chip_trick import chips
from sim.games.chip_trick.state import HAND_SIZE, MOST_EVENTS
from sim.games.chip_trick.view import View

VALUES = 13


def _counts(sets: np.ndarray) -> np.ndarray:
    return bit_table(sets, VALUES).astype(np.int8) + bit_table(sets >> 16, VALUES)


def batch_views(rows: np.ndarray, rules: np.ndarray) -> np.ndarray:
    seats, seat = int(rules["seats"][0]), rows["seat"]
    hand, table = _counts(rows["hand"]), _counts(rows["table"])
    banked, known = _counts(turned(rows, "banked", seats)), _counts(turned(rows, "known", seats))
    seen = hand + table + banked.sum(axis=1, dtype=np.int8) + known[:, 1:].sum(axis=1, dtype=np.int8)
    happened = np.arange(MOST_EVENTS) < rows["events"][:, None]
    events = rows["history"] * happened
    return structured(
        legal=bit_table(rows["legal"], VALUES),
        hand=hand,
        taking=rows["taking"],
        table=table,
        leader=(rows["leader"] - seat) % seats,
        winner=(rows["winner"] - seat) % seats * (rows["table"] != 0),
        unseen=_counts(np.array(chips.box(seats))) - seen,
        banked=banked,
        known=known,
        reds=turned(rows, "reds", seats),
        blues=turned(rows, "blues", seats),
        tiles=turned(rows, "tiles", seats),
        round=rows["round"],
        first_leader=(rows["first_leader"] - seat) % seats,
        house=house_of(rows),
        house_under=((rows["house_under"][:, None] >> 4 * np.arange(HAND_SIZE)) & 15).astype(np.int8),
        history_length=rows["events"],
        history_seat=(((events >> 4) & 3) - seat[:, None]) % seats * happened,
        history_chip=events & 15,
        history_taking=events >> 6 == 1,
        rules=repeated(len(rows), **named_values(View._fields["rules"].read(PlainRecord(rules)))),
    )
