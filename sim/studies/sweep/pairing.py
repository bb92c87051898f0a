"""Sums a finished variant's deals against an earlier variant's, a piece at a time."""

import io
from collections.abc import Callable

import polars as pl

from sim.errors import StoreError
from sim.stats import paired
from sim.store.sweeps import Comparison
from sim.tournament.results import Results

_DEALS_AT_ONCE = 50_000


def compare(variant: Results, first: Results, on_piece: Callable[[], None]) -> Comparison:
    """`on_piece` is called before each piece, and may raise to stop."""

    def piece(start: int) -> dict[paired.Key, paired.Sums]:
        on_piece()
        own = _by_deal(variant, start)
        return paired.sums_of(own, own if variant.name == first.name else _by_deal(first, start))

    sums = paired.added(map(piece, range(0, variant.manifest.deals, _DEALS_AT_ONCE)))
    return Comparison(
        digest=variant.summary.digest_text,
        first_digest=first.summary.digest_text,
        sums=[(*key, each) for key, each in sums.items()],
    )


def is_current(comparison: Comparison, variant: Results, first: Results) -> bool:
    """False once either run was extended, damaged or played again with other outcomes."""
    digests = variant.summary.digest_text, first.summary.digest_text
    return (comparison.digest, comparison.first_digest) == digests


def _by_deal(run: Results, start: int) -> dict[paired.Key, paired.Amounts]:
    stop, pieces = start + _DEALS_AT_ONCE, []
    for shard in run.stored_shards.shards:
        if shard.start < stop and start < shard.stop:
            content = run.folder.read_shard(shard)
            if content is None:
                raise StoreError(f"Shard {shard} of {run.name!r} is damaged or missing.")
            games = pl.read_parquet(io.BytesIO(content))
            pieces.append(games.filter(pl.col("deal").is_between(start, stop, closed="left")))
    if not pieces:
        return {}
    return paired.by_deal(pl.concat(pieces), run.manifest.players, run.seat_count, run.game.lower_wins)
