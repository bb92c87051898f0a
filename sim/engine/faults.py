"""The ways in which a bot forfeits a game."""

from enum import IntEnum
from typing import NamedTuple


class FaultKind(IntEnum):
    """The numbers are stored in shards, so they never change. 0 means no fault."""

    EXCEPTION = 1
    ILLEGAL_MOVE = 2
    EXIT = 3
    CRASH = 4
    CPU_LIMIT = 5
    WAIT_LIMIT = 6
    MEMORY_LIMIT = 7
    DISQUALIFIED = 8

    @property
    def label(self) -> str:
        return self.name.lower()

    @property
    def costs_process(self) -> bool:
        return FaultKind.EXIT <= self <= FaultKind.MEMORY_LIMIT

    @property
    def is_repeatable(self) -> bool:
        """Limits depend on the machine, and disqualification on the order of play."""
        return self <= FaultKind.CRASH


class Fault(NamedTuple):
    kind: FaultKind
    message: str = ""  # one line, such as "careful.py:7 ZeroDivisionError: division by zero"
    traceback: str = ""  # the author's own frames only


def illegal_move(returned: str, legal: int) -> Fault:
    """`legal` has a bit for each move that the bot could have made."""
    moves = ", ".join(str(move) for move in range(legal.bit_length()) if legal >> move & 1)
    return Fault(FaultKind.ILLEGAL_MOVE, f"returned {returned}, but the legal moves are {moves}")
