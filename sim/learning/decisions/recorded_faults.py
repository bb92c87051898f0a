"""Makes a hosted bot fault where its run says that it did."""

import numpy as np

from sim.engine.faults import Fault, FaultKind
from sim.engine.memory.news import News
from sim.engine.outcomes import Games
from sim.engine.position import decision_key
from sim.players.hosts.host import Host


def recorded_faults(seed: str, games: Games) -> dict[int, Fault]:
    """By the key of the decision's `rng`, which is all that a policy learns of a row's place."""
    kinds, decisions = games.outcomes["fault"], games.outcomes["fault_at"]
    faults = {}
    for place, seat in np.argwhere(kinds).tolist():
        key = decision_key(seed, int(games.numbers[place]), seat, int(decisions[place, seat]))
        faults[key] = Fault(FaultKind(kinds[place, seat]))
    return faults


class WithRecordedFaults:
    """The bot is not asked there: it might keep within a limit this time, or end its process once more."""

    def __init__(self, host: Host, faults: dict[int, Fault]) -> None:
        self.rows, self.keys, self.moves, self.memory = host.rows, host.keys, host.moves, host.memory
        self._host, self._faults, self._fault_keys = host, faults, np.fromiter(faults, np.uint64)

    def decide(self, count: int) -> dict[int, Fault]:
        is_fault = np.isin(self.keys[:count], self._fault_keys)
        if not is_fault.any():
            return self._host.answer(count)
        faults = {row: self._faults[int(self.keys[row])] for row in np.flatnonzero(is_fault).tolist()}
        if len(asked := np.flatnonzero(~is_fault)):
            faults |= self._ask_only(asked, is_fault)
        return faults

    def _ask_only(self, asked: np.ndarray, is_fault: np.ndarray) -> dict[int, Fault]:
        count = len(asked)
        self.rows[:count], self.keys[:count] = self.rows[asked], self.keys[asked]
        if self.memory:
            _keep_news(self.memory.news, ~is_fault)
        faults = self._host.answer(count)
        self.moves[asked] = self.moves[:count].copy()
        return {int(asked[row]): fault for row, fault in faults.items()}


def _keep_news(news: News, is_kept: np.ndarray) -> None:
    """Moves what the kept rows are told to the front."""
    count, lengths = int(is_kept.sum()), np.diff(news.ends[: len(is_kept)], prepend=0)
    events = news.events[: lengths.sum()][np.repeat(is_kept, lengths)]
    news.events[: len(events)] = events
    news.ends[:count] = np.cumsum(lengths[is_kept])
    news.instances[:count] = news.instances[: len(is_kept)][is_kept]
