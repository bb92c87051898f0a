"""A hundred million games, and what one driver can feed. It takes about ten minutes."""

import tempfile
import time
from pathlib import Path

import psutil

from sim.store import Store
from sim.tournament.runner import PlayContext, precompile, start_run
from sim.workers.opening import open_workers
from tests.benchmarks.measuring import measured
from tests.support.plans import plan_run

BOTS = "random,lowest,highest"


def measure():
    with tempfile.TemporaryDirectory() as name:
        store = Path(name)
        yield driver_limit(store)
        words = ("run", "chip-trick", "--bots", BOTS, "--results", store)
        small, large = (
            measured(*words, "--games", size, "--name", size, watch_memory=True) for size in ("10M", "100M")
        )
        result = (
            f"{large.seconds:.0f} s against {small.seconds:.0f} s, {large.seconds / small.seconds:.1f} times"
        )
        yield "time, 100 M games against 10 M", result, "at most 11"
        result = f"{large.peak_bytes / 2**30:.2f} GiB, {large.peak_bytes / small.peak_bytes:.2f} times"
        yield "peak memory, 100 M games against 10 M", result, "at most 1.2, and 2 GiB"
        size = sum(path.stat().st_size for path in (store / "runs/100M").rglob("*"))
        yield "disk, 3 seats", f"{size / large.report['games']:.2f} bytes a game", "at most 8"
        yield (
            "`alea report`, 100 M games",
            f"{measured('report', '100M', '--results', store).seconds:.2f} s",
            "2 s",
        )


def driver_limit(store):
    """The command's process and the one that talks to Ray each handle every shard, on a core each."""
    plan, readings = plan_run("chip-trick", BOTS, Store(store), games="10M"), []
    precompile(plan.manifest)
    with open_workers(None) as workers:
        me = psutil.Process()
        relay = [child for child in me.children(recursive=True) if "ray_relay" in " ".join(child.cmdline())][
            -1
        ]

        def read(*_):
            readings.append((time.process_time(), sum(relay.cpu_times()[:2])))

        results = start_run(plan, Store(store), "driver", PlayContext(workers, on_progress=read))
        shards, slots = len(results.stored_shards.shards), workers.slots()
    cost = max(last - first for first, last in zip(readings[0], readings[-1], strict=True)) / shards
    shard_seconds = results.stored_shards.play_seconds * slots / shards
    result = (
        f"{cost * 1000:.0f} ms for a shard of {shard_seconds:.1f} s: about {shard_seconds / cost:.0f} cores"
    )
    return "the driver's CPU time, and the cores that it can feed", result, ""
