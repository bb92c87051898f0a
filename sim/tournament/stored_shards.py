"""Which shards a run holds whole, and their summary."""

import dataclasses
from dataclasses import dataclass

from sim.games import stored_game
from sim.stats.summary import Summary
from sim.store import shards
from sim.store.runs import Ledger, RunFolder
from sim.store.shards import ShardName
from sim.tournament.schedule import gaps_in

_TABLES = {field.name for field in dataclasses.fields(Summary)}
_MERGED_AT_ONCE = 64


@dataclass
class StoredShards:
    shards: list[ShardName]
    summary: Summary
    damaged: list[ShardName]  # or missing; they are not counted
    play_seconds: float
    is_saved: bool  # whether the run's checkpoint says all this

    @property
    def deals(self) -> int:
        return sum(shard.stop - shard.start for shard in self.shards)

    def gaps(self, deals: int) -> list[range]:
        """The deals below `deals` that are still to be played."""
        return gaps_in(range(deals), (range(shard.start, shard.stop) for shard in self.shards))


def read_stored_shards(folder: RunFolder, *, thorough: bool = False) -> StoredShards:
    """A quick look reads only shards that changed since the checkpoint, and leaves out later ones."""
    checkpoint = folder.read_checkpoint()
    if checkpoint and set(checkpoint.tables) != _TABLES:
        checkpoint = None
    ledger = checkpoint.ledger if checkpoint else Ledger()
    listed = {shard: changed for name, changed in ledger.shards.items() if (shard := ShardName.parse(name))}
    damaged = [
        shard
        for shard, changed in listed.items()
        if (thorough or folder.changed_at(shard) != changed) and folder.read_shard(shard) is None
    ]
    game = stored_game(folder.manifest.game)
    empty = Summary.empty(game.seats(folder.manifest.players))
    if checkpoint and not damaged:
        counted, parts = list(listed), [Summary.stored(checkpoint.tables)]
    else:
        counted, parts = [], [empty]
    uncounted = sorted(set(folder.shards_on_disk()) - {*counted, *damaged}) if thorough or not counted else []
    for shard in uncounted:
        content = folder.read_shard(shard)
        if content is None or any(shard.start < other.stop and other.start < shard.stop for other in counted):
            damaged.append(shard)
            continue
        counted.append(shard)
        parts.append(_summary_of_shard(content, game.lower_wins))
        if len(parts) > _MERGED_AT_ONCE:
            parts = [Summary.merged(parts)]
    summary = parts[0] if len(parts) == 1 else Summary.merged(parts)
    is_current = all(folder.changed_at(shard) == changed for shard, changed in listed.items())
    is_saved = checkpoint is not None and is_current and not damaged and not uncounted
    return StoredShards(sorted(counted), summary, sorted(damaged), ledger.play_seconds, is_saved)


def _summary_of_shard(content: bytes, lower_wins: bool) -> Summary:
    from sim.tournament.play.shard import summary_of  # loads numba, which reading a sound run never needs

    return summary_of(*shards.decode(content), lower_wins)
