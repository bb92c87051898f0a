"""Two hundred users' bots at tables of four.

With BEFORE set to the `alea` program of another version, that plays the same field for comparison.
"""

import os
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import measured

BOT = """from sim import bot
from sim.games.dice216 import PASS, reroll
@bot("216")
def entry_{number}(view, rng):
    if view.legal[0] == PASS and view.can_reroll and rng.random() < 0.5 + {number} / 400:
        return reroll((0, 1, 2))
    return view.legal[0]
"""


def measure():
    with tempfile.TemporaryDirectory() as name:
        entries, store = Path(name, "entries"), ("--results", Path(name, "store"))
        entries.mkdir()
        for number in range(200):
            (entries / f"entry_{number}.py").write_text(BOT.format(number=number))
        words = ("run", "216", "--bots", entries, "--players", 4, "--games", "2M", "--name", "field")
        played = measured(*words, *store, watch_memory=True)
        faults = sum(bot["faults"] for bot in played.report["bots"])
        yield "216, 200 plain bots, 4 seats, 2 M games", f"{cost_of(played)}, {faults} faults", "under 4 GiB"
        yield (
            "its report, with ratings and intervals",
            f"{measured('report', 'field', *store).seconds:.1f} s",
            "10 s",
        )
        if before := os.environ.get("BEFORE"):
            other = measured(*words, "--results", Path(name, "before"), watch_memory=True, alea=before)
            result = f"{cost_of(other)}: {other.cpu_seconds / played.cpu_seconds:.1f} times the CPU time"
            yield "the same with the other version", result, "4 times; the goal is 10"


def cost_of(played):
    return f"{played.seconds:.0f} s, {played.cpu_seconds:.0f} s of CPU, {played.peak_bytes / 2**30:.2f} GiB"
