"""Whether a sweep's intervals hold on real games, and what tuning does to the stand-in deck."""

import tempfile
from pathlib import Path

import polars as pl

from sim.stats import paired
from sim.store import Store
from sim.studies.sweep.runner import start_sweep
from sim.tournament.runner import PlayContext
from tests.benchmarks.measuring import measured
from tests.support.plans import plan_sweep

PIECES, DEALS = 200, 500


def coverage(store, game, vary, bots):
    """Cuts a long sweep into short ones, and takes the long one's differences for the truth."""
    plan = plan_sweep(game, vary, bots, Store(store), games=3 * PIECES * DEALS, seed=1)
    sweep = start_sweep(plan, Store(store), None, PlayContext(0))
    runs = [variant.results for variant in sweep.variants]
    games = [
        pl.read_parquet([run.folder.shard_path(shard) for shard in run.stored_shards.shards]) for run in runs
    ]
    truth = {row.measure.key: row.difference.value for row in sweep.rows if row.difference}
    held = []
    for piece in range(PIECES):
        first, other = (
            paired.by_deal(
                rows.filter(pl.col("deal") // DEALS == piece), run.manifest.players, run.seat_count
            )
            for run, rows in zip(runs, games, strict=True)
        )
        first_sums, sums = paired.sums_of(first, first), paired.sums_of(other, first)
        for key, value in truth.items():
            found = paired.difference(key[0], sums[key], first_sums[key])
            held.append(abs(found.value - value) <= found.margin())
    return f"{100 * sum(held) / len(held):.1f}% of {len(held):,} intervals hold"


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for game, name, values, bots in (
            ("chip-trick", "limit", "21,23", "careful,ducker,random"),
            ("216", "players", "2,3", "hasty,thrifty,nudger"),
        ):
            yield f"{game}, {name}={values}", coverage(Path(folder), game, {name: values}, bots), "95%"
        tuned = measured("tune", "216", "--out", Path(folder, "tuned.csv"), "--seed", 1)
        yield "tuning the stand-in deck", f"{tuned.report['verdict']} {tuned.seconds:.0f} s", ""
