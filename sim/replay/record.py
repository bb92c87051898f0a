"""What a run has stored about one game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.faults import Fault, FaultKind
from sim.engine.outcomes import Games
from sim.errors import InvalidOptionError, StoreError
from sim.phrases import Verdict, does, listed, subject
from sim.stats.summary import FAULT
from sim.store import shards
from sim.store.runs import RunFolder
from sim.tournament.commands import command_for
from sim.tournament.schedule import schedule_of


class Forfeit(NamedTuple):
    kind: FaultKind
    decision: int  # which of the seat's decisions, from 0


class Outcome(NamedTuple):
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    rounds: int
    ending: int
    faults: tuple[Forfeit | None, ...]

    def verdict(self, names: Sequence[str], score_name: str) -> Verdict:
        headline = who_wins([names[seat] for seat in self.winners])
        if forfeited := [name for name, fault in zip(names, self.faults, strict=True) if fault]:
            headline += f". {listed(forfeited)} forfeited, and cannot win"
        return Verdict(headline, scores_in_words(score_name, names, self.scores))


def who_wins(winners: Sequence[str]) -> str:
    if len(winners) > 1:
        return f"{subject(*winners)} share the win"
    return does(winners[0] if winners else "Nobody", "win")


def scores_in_words(score_name: str, names: Sequence[str], scores: Sequence[int]) -> str:
    each = ", ".join(f"{name} {score}" for name, score in zip(names, scores, strict=True))
    return f"{score_name.capitalize()}: {each}"


class GameRecord(NamedTuple):
    index: int  # type: ignore[assignment]
    deal: int
    bots: tuple[int, ...]  # for each player, its place in the manifest
    outcome: Outcome
    noted_faults: dict[int, Fault]  # by seat. A run keeps the messages of only a few


def outcome_of(stored: np.void, seats: int) -> Outcome:
    faults = zip(stored["fault"][:seats].tolist(), stored["fault_at"][:seats].tolist(), strict=True)
    return Outcome(
        tuple(stored["score"][:seats].tolist()),
        bits.members(int(stored["winners"])),
        int(stored["rounds"]),
        int(stored["ending"]),
        tuple(Forfeit(FaultKind(kind), decision) if kind else None for kind, decision in faults),
    )


class Records:
    """Keeps the shard that it read last."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder, self._schedule = folder, schedule_of(folder.manifest)
        self._read: tuple[shards.ShardName, Games, dict[str, Any]] | None = None

    def check_index(self, index: int) -> None:
        games = self._folder.manifest.games
        if not 0 <= index < games:
            raise InvalidOptionError(
                f"{self._folder.name!r} has no game {index}. Give an index from 0 to {games - 1}."
            )

    def of_game(self, index: int) -> GameRecord:
        self.check_index(index)
        deal = self._schedule.deals_for(index + 1) - 1
        if not (self._read and self._read[0].start <= deal < self._read[0].stop):
            self._read = self._shard_with(deal, index)
        _, games, notes = self._read
        row = index - int(games.numbers[0])
        noted = {
            note["seat"]: Fault(FaultKind[note["kind"].upper()], note["message"], note["traceback"])
            for note in notes["examples"]
            if (note["reason"], note["game"]) == (FAULT, index)
        }
        bots = tuple(games.bots[row, : self._folder.manifest.players].tolist())
        return GameRecord(index, deal, bots, outcome_of(games.outcomes[row], games.bots.shape[1]), noted)

    def _shard_with(self, deal: int, index: int) -> tuple[shards.ShardName, Games, dict[str, Any]]:
        folder, cause = self._folder, "has not been played yet, or its shard is missing"
        for shard in folder.shards_on_disk():
            if shard.start <= deal < shard.stop:
                if content := folder.read_shard(shard):
                    return shard, *shards.decode(content)
                cause = f"is in the damaged shard {shard}"
        raise StoreError(
            f"Game {index} of {folder.name!r} {cause}. "
            f"If no command is playing the run, play it with: {command_for('resume', folder)}"
        )
