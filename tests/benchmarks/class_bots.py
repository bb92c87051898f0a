"""What a bot pays in speed for being a class."""

import math
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import measured, on_one_core

ROUNDS, STUDENT_95 = 5, 2.776
MOVE = "min(view.legal) if view.taking else max(view.legal)"
FUNCTION = f"def mine(view, rng):\n    return {MOVE}\n"
CLASS = f"""class mine:
    def __init__(self):
        self.count = 0

    def __call__(self, view, rng):
        self.count += 1
        return {MOVE}
"""
SEEING = f"{CLASS}\n    def see(self, event):\n        self.count += 1\n"


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def games_a_second(source):
            (folder / "mine.py").write_text(f'from sim import bot\n@bot("chip-trick")\n{source}')
            flags = ("--games", "60k", "--seed", 1, "--workers", 1, "--results", tempfile.mkdtemp(dir=folder))
            return measured("run", "chip-trick", "--bots", folder / "mine.py", *flags).games_a_second

        with on_one_core():
            rounds = [[games_a_second(source) for source in (FUNCTION, CLASS, SEEING)] for _ in range(ROUNDS)]
    for place, what in enumerate(("a class bot", "one that also sees every event"), 1):
        logs = [math.log(each[place] / each[0]) for each in rounds]
        mean, margin = statistics.fmean(logs), STUDENT_95 * statistics.stdev(logs) / math.sqrt(ROUNDS)
        interval = f"{math.exp(mean - margin):.2f} to {math.exp(mean + margin):.2f}, {ROUNDS} pairs of runs"
        yield f"{what}, against the same function", f"{math.exp(mean):.2f} ({interval})", "0.5"
