"""Two hundred users' bots at tables of four. It takes over half an hour."""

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
        result = f"{played.seconds:.0f} s, {played.peak_bytes / 2**30:.2f} GiB, {faults} faults"
        yield "216, 200 plain bots, 4 seats, 2 M games", result, "under 8 GiB"
        yield (
            "its report, with ratings and intervals",
            f"{measured('report', 'field', *store).seconds:.1f} s",
            "10 s",
        )
