"""How far the author's guide takes a bot, when its commands play their usual number of games."""

import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import measured
from tests.docs.blocks import CLONE, Page
from tests.support.processes import ALEA

TUTORIALS = [("chip-trick", "ducking.py", "planner"), ("216", "aiming.py", "tactician")]


def measure():
    blocks = Page(CLONE / "docs" / "bots.md").blocks
    with tempfile.TemporaryDirectory() as name:
        for game, file, rival in TUTORIALS:
            first, mended, tuned = (Path(name, f"{stage}_{file}") for stage in ("first", "mended", "tuned"))
            subprocess.run([ALEA, "new", game, first], check=True, capture_output=True)
            mended.write_text(next(each.text for each in blocks if each.text.startswith(f"# {file}\n")))
            tuning = measured("tune-bot", mended, "--seed", 1, "--out", tuned)
            yield f"{game}: tuning", f"{tuning.report['params']}, {tuning.seconds:.0f} s", ""
            for stage, bot in (("from `alea new`", first), ("mended", mended), ("tuned", tuned)):
                duel = measured("duel", game, bot, rival, "--seed", 2).report
                lead = f"{duel['elo']:+.0f} Elo ({duel['elo_low']:.0f} to {duel['elo_high']:.0f})"
                yield f"{game}: {stage}, against `{rival}`", f"{lead}, {duel['games']:,} games", ""
