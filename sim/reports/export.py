"""Writes a run's games, its decisions, or the moves of some games to a Parquet or CSV file."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import polars as pl

from sim.errors import InvalidOptionError, Option
from sim.paths import user_path
from sim.spreadsheets.writing import write_csv
from sim.store import files, shards
from sim.tournament.results import Results

if TYPE_CHECKING:
    import pyarrow as pa

MOST_REPLAYS = 100_000
_REPLAYS_AT_ONCE = 100
_GAMES_AT_ONCE = 50_000
_MOVES = {
    **dict.fromkeys(("game", "number", "round", "seat"), pl.Int64),
    "bot": pl.String,
    "move": pl.Int64,
    "decision": pl.Boolean,
    "words": pl.String,
    "fault_kind": pl.String,
}


def export_run(results: Results, file: Path, *, moves: str | None, replace: bool) -> int:
    """Returns the number of rows. `moves` lists games, as "3,10-20", to write move by move instead."""
    file = _target(results, file, replace)
    return _write(results, _games(results) if moves is None else _moves(results, parse_indexes(moves)), file)


def export_decisions(
    results: Results,
    file: Path,
    *,
    bots: Sequence[str],
    games: str | None,
    observations: bool,
    replace: bool,
    warn: Callable[[str], None],
) -> int:
    """Returns the number of rows. Each of `bots` may list several, with commas."""
    from sim.learning.decisions.table import DecisionTable  # loads numba

    file = _target(results, file, replace)
    labels = [label for each in bots for label in ([each] if each in results.names else each.split(","))]
    listed = None if games is None else parse_ranges(games, Option("games"))
    table = DecisionTable(results, [label.strip() for label in labels] or None, listed, observations)
    if gap := table.confinement_gap:
        warn(gap)
    with closing(table.frames()) as frames:
        return _write(results, frames, file)


def _target(results: Results, file: Path, replace: bool) -> Path:
    file = user_path(file)
    files.check_target(file, results.folder.store, (".parquet", ".csv"), replace)
    return file


def _write(results: Results, frames: Iterator[pl.DataFrame], file: Path) -> int:
    with files.whole_file(file) as unfinished, unfinished.open("wb") as stream:
        if file.suffix.lower() == ".parquet":
            return _write_parquet(frames, stream)
        return write_csv(frames, stream, is_ascii="".join(results.names).isascii())


def parse_ranges(text: str, option: Option) -> list[range]:
    ranges = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,15})\s*(?:-\s*(\d{1,15})\s*)?", part)
        games = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not games:
            raise InvalidOptionError(
                option, f" cannot hold {part[:40]!r}. List games and rising ranges, as 3,10-20."
            )
        ranges.append(games)
    return ranges


def parse_indexes(text: str) -> list[int]:
    """Ascending, and each once."""
    indexes: set[int] = set()
    for games in parse_ranges(text, Option("moves")):
        indexes.update(games[: MOST_REPLAYS + 1])
        if len(indexes) > MOST_REPLAYS:
            raise InvalidOptionError(
                Option("moves"), f" lists over {MOST_REPLAYS:,} games. Export them in several files."
            )
    return sorted(indexes)


def _games(results: Results) -> Iterator[pl.DataFrame]:
    """`Results.games` a piece at a time: streamed whole, it reads ahead as far as memory allows."""
    yield results.games().clear().collect()  # checks every shard, and gives an empty run its columns
    for shard in results.stored_shards.shards:
        stored = shards.scan([results.folder.shard_path(shard)], results.seat_count).collect()
        for piece in stored.iter_slices(_GAMES_AT_ONCE):
            yield results.by_seat(piece.lazy()).collect()


def _moves(results: Results, indexes: list[int]) -> Iterator[pl.DataFrame]:
    from sim.replay.replayer import Replayer  # loads numba

    with Replayer(results.folder) as replayer:
        replayer.records.check_index(indexes[-1])
        for first in range(0, len(indexes), _REPLAYS_AT_ONCE):
            rows = []
            for index in indexes[first : first + _REPLAYS_AT_ONCE]:
                replay = replayer.replay(index, retrace=False)
                if not replay.repeats:
                    raise InvalidOptionError(
                        f"{replayer.mismatch(replay)} Leave it out of ", Option("moves"), "."
                    )
                bots = [*(results.names[bot] for bot in replay.record.bots), results.names[-1]]
                rows += [
                    (
                        *(index, step.number, step.before["round"], step.seat, bots[step.seat], step.move),
                        *(step.is_decision, step.words, step.fault.kind.label if step.fault else None),
                    )
                    for step in replay.steps
                ]
            yield pl.DataFrame(rows, _MOVES, orient="row")


def _write_parquet(frames: Iterator[pl.DataFrame], stream: BinaryIO) -> int:
    import pyarrow.parquet as pq

    tables = (frame.to_arrow(compat_level=pl.CompatLevel.oldest()) for frame in frames)
    first, rows = next(tables), 0
    with pq.ParquetWriter(stream, first.schema, compression="zstd", **_encodings(first.schema)) as writer:
        for table in filter(len, itertools.chain([first], tables)):
            writer.write_table(table)
            rows += len(table)
    return rows


def _encodings(schema: "pa.Schema") -> dict[str, Any]:
    if any(field.type.num_fields for field in schema):
        return {"use_dictionary": True}  # a list of names would miss the columns inside nested ones
    rising = dict.fromkeys({"game", "deal"} & set(schema.names), "DELTA_BINARY_PACKED")
    return {
        "column_encoding": rising,
        "use_dictionary": [name for name in schema.names if name not in rising],
    }
