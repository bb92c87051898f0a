"""A class of submitted plain bots, confined and through Ray, against the C ceiling."""

import itertools
import tempfile
import time
from pathlib import Path

from sim.store import Store
from sim.tournament.runner import PlayContext, start_run
from tests.benchmarks.measuring import measured
from tests.benchmarks.rivals import ceiling_games_a_second
from tests.support.plans import plan_run

RULES = (
    "min(view.legal) if view.taking else max(view.legal)",
    "max(view.legal)",
    "min(view.legal)",
    "view.legal[len(view.table) % len(view.legal)]",
)
BOT = """from sim import bot
@bot("chip-trick")
def entry_{number}(view, rng):
    if rng.random() < {chance:.3f}:
        return rng.choice(view.legal)
    return {rule}
"""


def write_field(folder, size):
    """Bots that mix `rng.choice` with a one-line rule."""
    folder.mkdir()
    for number in range(size):
        source = BOT.format(number=number, chance=(number + 1) / (size + 1), rule=RULES[number % len(RULES)])
        (folder / f"entry_{number}.py").write_text(source)
    return folder


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fields = {size: write_field(folder / f"field{size}", size) for size in (3, 20, 60)}

        def play(size, games, **how):
            flags = ("--games", games, "--workers", 2, "--results", folder / "store")
            return measured("run", "chip-trick", "--bots", fields[size], *flags, **how)

        play(3, 1)  # compiles
        ceiling = ceiling_games_a_second(folder)
        yield "C ceiling", f"{ceiling:,.0f} games/s", ""
        for size in fields:
            rate = play(size, "200k").games_a_second
            result = f"{rate:,.0f} games/s, for each core 1/{2 * ceiling / rate:.0f} of C"
            yield (
                f"{size} plain bots, 200k games, 2 workers",
                result,
                "1/300; the goal is 1/100" * (size == 60),
            )
        played = play(60, "1M", watch_memory=True)
        result = (
            f"{played.seconds:.0f} s in all, {played.games_a_second:,.0f} games/s, "
            f"{played.peak_bytes / 2**30:.2f} GiB"
        )
        yield "60 plain bots, 1 M games", result, "minutes"
        yield "the longest wait for its progress to move", f"{longest_pause(fields[60], folder):.1f} s", "5 s"


def longest_pause(field, store):
    """From the moment when the workers are ready, in a run whose shards are as long as any."""
    moments = {}
    plan = plan_run("chip-trick", field, Store(store), games="300k")
    start_run(
        plan,
        Store(store),
        None,
        PlayContext(2, on_progress=lambda done, _: moments.setdefault(done, time.monotonic())),
    )
    return max(later - earlier for earlier, later in itertools.pairwise(moments.values()))
