"""Notes the safest lead that a seat held between two rounds of a game that it went on to lose."""

import numpy as np

from sim.engine.compilable import compiled_apart
from sim.engine.game import Record
from sim.engine.tallies.table_tally import lead_of, standing_of, standing_step

# `move` is the number of the first move after `round`, and `standing` the `b` of that measure.
LOST_LEAD = np.dtype([(name, np.int64) for name in ("safety", "lead", "round", "move", "standing")])
_PRECISION = 1000


@compiled_apart
def note_lost_lead(leads: np.ndarray, table: Record, goal: int, round: int, move: int) -> None:
    """`leads` has an item for each player. Of two leads that are equally safe, the later one stays.

    Luck grows with the root of the way that is left to go, so a lead's square is set against that way.
    """
    step = standing_step(goal)
    for seat in range(table.players):
        lead = lead_of(table, seat)
        if lead > 0 and not table.wins[seat]:
            safety = _PRECISION * lead * lead // (max(goal - table.scores[seat], 0) + step)
            noted = leads[seat]
            if safety >= noted.safety:
                noted.safety, noted.lead, noted.round, noted.move = safety, lead, round, move
                noted.standing = standing_of(table, seat, step)
