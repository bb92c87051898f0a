"""What a bot may use."""

import math
from dataclasses import dataclass

from sim.errors import InvalidOptionError

MOVE_TIME = 1.0  # unless a request says otherwise
LOST_PROCESSES_TO_DISQUALIFY = 10


@dataclass(frozen=True)
class Limits:
    move_time: float = MOVE_TIME  # CPU seconds for a decision, or for one call of a batch bot
    memory: int = 2**30  # bytes, on top of what Python and Alea take
    load_time: float = 20.0  # seconds of CPU, and as many of waiting, to import
    import_time: float = 20.0  # lowers that for the import alone, and leaves the time to compile
    wait_in_moves: float = 10.0  # the time that a decision may sleep, as a multiple of `move_time`

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not (math.isfinite(value) and value > 0):
                raise InvalidOptionError(f"The {name.replace('_', ' ')} limit must be above 0, not {value}.")

    @property
    def compile_time(self) -> float:
        """CPU seconds to compile one bot. One that uses the forward model compiles the rules too."""
        return 3 * self.load_time

    @property
    def wait_time(self) -> float:
        """Seconds that a decision may spend asleep or blocked. Queueing for a core is not counted."""
        return max(2.0, self.wait_in_moves * self.move_time)
