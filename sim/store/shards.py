"""A shard: the outcomes of a range of deals, as one Parquet file whose name holds its checksum."""

import io
import json
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from sim.engine.outcomes import OUTCOME, Games

_NAME = re.compile(r"(\d{12})-(\d{12})-([0-9a-f]{8})\.parquet")
_PER_GAME = ("rounds", "winners", "ending")
_PER_SEAT = ("score", "fault", "fault_at")
_NOTES = "alea.notes"


class ShardName(NamedTuple):
    start: int  # its first deal
    stop: int  # the deal after its last
    checksum: str

    def __str__(self) -> str:
        return f"{self.start:012}-{self.stop:012}-{self.checksum}.parquet"

    @classmethod
    def parse(cls, name: str) -> Self | None:
        found = _NAME.fullmatch(name)
        return cls(int(found[1]), int(found[2]), found[3]) if found else None


def checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def encode(games: Games, notes: dict[str, Any]) -> bytes:
    """`notes` holds what cannot be worked out from the outcomes."""
    # polars cannot write delta encoding, without which `game` and `deal` would be most of the file.
    import pyarrow as pa
    import pyarrow.parquet as pq

    columns = {"game": games.numbers, "deal": games.deals}
    columns |= {name: games.outcomes[name] for name in _PER_GAME}
    for seat in range(games.bots.shape[1]):
        columns[f"bot_{seat}"] = games.bots[:, seat].astype(np.int16)
        columns |= {f"{name}_{seat}": games.outcomes[name][:, seat] for name in _PER_SEAT}
    # `pa.array` would import pandas.
    arrays = [
        pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])
        for values in map(np.ascontiguousarray, columns.values())
    ]
    fields = [pa.field(name, array.type, nullable=False) for name, array in zip(columns, arrays, strict=True)]
    table, file = pa.Table.from_arrays(arrays, schema=pa.schema(fields)), io.BytesIO()
    with pq.ParquetWriter(
        file,
        table.schema,
        compression="zstd",
        use_dictionary=False,
        column_encoding=dict.fromkeys(columns, "DELTA_BINARY_PACKED"),
        write_statistics=["game", "deal"],
        store_schema=False,
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({_NOTES: json.dumps(notes)})
    return file.getvalue()


def decode(content: bytes) -> tuple[Games, dict[str, Any]]:
    frame = pl.read_parquet(io.BytesIO(content))
    bots, outcomes = frame.select(pl.col("^bot_.*$")).to_numpy(), np.zeros(len(frame), OUTCOME)
    for name in _PER_GAME:
        outcomes[name] = frame[name]
    for seat in range(bots.shape[1]):
        for name in _PER_SEAT:
            outcomes[name][:, seat] = frame[f"{name}_{seat}"]
    notes = json.loads(pl.read_parquet_metadata(io.BytesIO(content))[_NOTES])
    return Games(frame["game"].to_numpy(), frame["deal"].to_numpy(), bots, outcomes), notes


def scan(paths: list[Path], seats: int) -> pl.LazyFrame:
    """A row for each game."""
    if paths:
        return pl.scan_parquet(paths, glob=False, hive_partitioning=False)
    per_seat = [f"{name}_{seat}" for seat in range(seats) for name in ("bot", *_PER_SEAT)]
    return pl.LazyFrame(schema=dict.fromkeys(["game", "deal", *_PER_GAME, *per_seat], pl.Int64))
