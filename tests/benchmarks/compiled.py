"""What `compiled=True` gains for a bot in everyday Python, and what it costs to get there."""

import math
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import measured, on_one_core

PAIRS, STUDENT_95 = 3, 4.303
BOT = '''
from dataclasses import dataclass

from sim import bot
from sim.games.chip_trick import is_red


@dataclass(frozen=True)
class Taste:
    caution: float = 5.5
    spare: int = 1


TASTE = Taste()
SHEDDING = {"red": 1.25, "blue": -0.5}


def threat(view, chip):
    """The share of the chips that could still beat this one."""
    rivals = tuple(other for chips in view.known[1:] for other in chips) + view.unseen
    return sum(other > chip for other in rivals) / max(1, len(rivals))


@bot("chip-trick"FORM)
def everyday(view, rng):
    held = sum(view.hand) + sum(view.banked[0])
    if view.taking:
        room = view.rules.limit - held - TASTE.spare * len(view.hand)
        fitting = next((chip for chip in reversed(view.legal) if chip <= room), None)
        if fitting and not view.hand:
            return fitting
        return min(view.legal, key=lambda chip: abs(chip - room / 4))
    is_safe = {chip: any(other > chip for other in view.table) for chip in view.legal}
    worth = {
        chip: chip
        + (SHEDDING["red"] if is_red(chip) else SHEDDING["blue"])
        - (0 if is_safe[chip] else TASTE.caution * (1 - threat(view, chip)))
        for chip in view.legal
    }
    return max(worth, key=worth.get)
'''


def measure(source=BOT):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for form, flag in (("plain", ""), ("compiled", ", compiled=True")):
            (folder / f"{form}.py").write_text(source.replace("FORM", flag))

        def play(form, games):
            flags = ("--games", games, "--seed", 1, "--workers", 1, "--results", tempfile.mkdtemp(dir=folder))
            return measured("run", "chip-trick", "--bots", folder / f"{form}.py", *flags)

        digests = {play(form, "3k").report["digest"] for form in ("plain", "compiled")}
        yield "3,000 games, plain and compiled", "the same" if len(digests) == 1 else "DIFFERENT", "the same"
        with on_one_core():
            pairs = [
                (play("plain", "6k").games_a_second, play("compiled", "200k").games_a_second)
                for _ in range(PAIRS)
            ]
        gains = [math.log(quick / slow) for slow, quick in pairs]
        gain, margin = statistics.fmean(gains), STUDENT_95 * statistics.stdev(gains) / math.sqrt(PAIRS)
        slow, quick = map(statistics.geometric_mean, zip(*pairs, strict=True))
        interval = f"{math.exp(gain - margin):.0f} to {math.exp(gain + margin):.0f}, {PAIRS} pairs of runs"
        result = f"{quick:,.0f} against {slow:,.0f} games/s: {math.exp(gain):.0f} times ({interval})"
        yield "compiled against plain, confined, one core", result, "20"

        (folder / "new.py").write_text(f"{source.replace('FORM', '')}\n# {folder.name}: no kept code fits\n")
        checked = measured("check", folder / "new.py")
        outcome = checked.report["bots"][0]["if_compiled"]["outcome"]
        yield "`alea check` of the plain bot, with its trial", f"{checked.seconds:.1f} s, {outcome}", ""
