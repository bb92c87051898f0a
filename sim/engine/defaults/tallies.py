"""What a game's own module `tallies` may leave out. With these alone, it has the measures of any game."""

import numpy as np

from sim.engine.compilable import compilable
from sim.engine.game import Record
from sim.engine.tallies.table_tally import measures_after
from sim.engine.tallies.tally import Tally

MEASURES, _ = measures_after()
NOTES = np.dtype([("nothing", np.int64)])


@compilable
def goal(rules: Record) -> int:
    """About a winner's score. Standings are counted in tenths of it."""
    return 10


@compilable
def before_move(tally: Tally, table: Record, notes: Record, state: Record, rules: Record, move: int) -> None:
    return


@compilable
def after_round(tally: Tally, table: Record, notes: Record, state: Record, rules: Record) -> None:
    return


after_game = after_round
