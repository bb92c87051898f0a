"""Judges a policy's answers, in the same way wherever the bot runs."""

from collections.abc import Callable

import numpy as np

from sim.engine.faults import Fault, FaultKind, illegal_move

_PARTS = 16  # a failed call may cost seconds and a process, so it is split many ways at once


def illegal(returned: str, row: np.void) -> Fault:
    return illegal_move(returned, int(row["legal"]))


def add_illegal_moves(faults: dict[int, Fault], rows: np.ndarray, moves: np.ndarray) -> None:
    """Add a fault for each row that has none yet, and whose move is not among its legal ones."""
    # A negative move becomes a huge shift, which NumPy answers with 0.
    is_legal = (rows["legal"].astype(np.uint64) >> moves.view(np.uint64)) & np.uint64(1)
    if np.count_nonzero(is_legal) < len(moves):
        for row in np.flatnonzero(is_legal == 0).tolist():
            if row not in faults:
                faults[row] = illegal(str(moves[row]), rows[row])


def find_guilty(call: Callable[[range], Fault | None], rows: range) -> dict[int, Fault]:
    """Call a batch bot on `rows`, then on ever smaller parts of a call that failed, down to single rows."""
    fault = call(rows)
    if fault is None:
        return {}
    if len(rows) == 1 or fault.kind == FaultKind.DISQUALIFIED:
        return dict.fromkeys(rows, fault)
    faults: dict[int, Fault] = {}
    for part in split(rows, -(-len(rows) // _PARTS)):
        faults |= find_guilty(call, part)
    return faults


def split(rows: range, size: int) -> list[range]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
