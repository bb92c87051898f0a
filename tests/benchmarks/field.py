"""Two hundred users' bots at tables of four. It takes about ten minutes."""

import tempfile
from pathlib import Path

from tests.benchmarks.measuring import measured

BOT = """from sim import bot
@bot("chip-trick")
def entry_{number}(view, rng):
    if rng.random() < {number} / 200:
        return view.legal[0] if view.taking else view.legal[-1]
    return view.legal[-1] if view.taking else view.legal[0]
"""


def measure():
    with tempfile.TemporaryDirectory() as name:
        entries, store = Path(name, "entries"), ("--results", Path(name, "store"))
        entries.mkdir()
        for number in range(200):
            (entries / f"entry_{number}.py").write_text(BOT.format(number=number))
        words = ("run", "chip-trick", "--bots", entries, "--players", 4, "--games", "2M", "--name", "field")
        played = measured(*words, *store, watch_memory=True)
        faults = sum(bot["faults"] for bot in played.report["bots"])
        result = f"{played.seconds:.0f} s, {played.peak_bytes / 2**30:.2f} GiB, {faults} faults"
        yield "200 plain bots, 4 seats, 2 M games", result, "under 8 GiB"
        yield (
            "its report, with ratings and intervals",
            f"{measured('report', 'field', *store).seconds:.1f} s",
            "10 s",
        )
