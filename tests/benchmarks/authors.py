"""What a bot's author waits for. Run it with `python -m tests.benchmarks.authors`."""

import json
import os
import runpy
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from sim import bundled
from sim.engine.play import Fixtures, play_games
from sim.store import Store
from sim.studies.duel.samples import Sampling
from sim.tournament.play.arena import Arena
from tests.support.bot_files import CAREFUL, now_and_then, write_bot
from tests.support.local_policy import LocalPolicy
from tests.support.plans import plan_duel
from tests.support.processes import ALEA

PAIRS = [
    ("chip-trick", "planner", "ducker", 3),
    ("chip-trick", "careful", "ducker", 3),
    ("216", "tactician", "nudger", 2),
    ("216", "tactician", "nudger", 1),
]


def measure() -> list[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_bot(folder, "mine", CAREFUL)
        write_bot(folder, "sloppy", now_and_then("return rng.choice(view.legal)", 0.11))
        confined = confined_speed(folder)  # first, since it also compiles the engine
        return [
            check_time(folder),
            duel_time(folder),
            second_duel(folder),
            confined,
            *(saving(folder, *pair) for pair in PAIRS),
        ]


def timed(folder, *words):
    """The command's JSON, and its time in words. The CPU time is that of all of its processes."""
    before = os.times()
    result = subprocess.run([ALEA, *words, "--json"], cwd=folder, capture_output=True, check=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return json.loads(result.stdout), f"{after.elapsed - before.elapsed:.1f} s ({cpu:.1f} s of CPU)"


def check_time(folder):
    return "`alea check` of a simple plain bot", timed(folder, "check", "mine.py")[1], "under 5 s"


def duel_time(folder):
    duel, seconds = timed(folder, "duel", "chip-trick", "mine.py", "sloppy.py", "--seed", "1")
    return "`alea duel` of two plain bots about 50 Elo apart", f"{seconds}: {duel['sentence']}", "under 10 s"


def second_duel(folder):
    """The duel is so short that the whole command is an upper bound on the time to its first game."""
    search = (bundled.folder("bots") / "chip_trick" / "search.py").read_text()
    (folder / "searching.py").write_text(f"{search}\n# {time.time()}\n")  # a version that was never compiled
    first, second = (
        timed(folder, "duel", "chip-trick", "searching.py:search", "random", "--games", "6") for _ in range(2)
    )
    return (
        "`alea duel` of a compiled search bot, 6 games",
        f"{first[1]}, and then {second[1]}",
        "then under 2 s",
    )


def confined_speed(folder, games=4096, repeats=5):
    plan = plan_duel("chip-trick", folder / "mine.py", "random", Store(folder), seed=1).run
    numbers = np.arange(games)
    fixtures = Fixtures(numbers, numbers, np.zeros((games, 3)))
    with Arena(plan.manifest, plan.bundles.__getitem__) as arena:
        arena.prepare()
        local = LocalPolicy(runpy.run_path(str(folder / "mine.py"))["mine"], arena.game, arena.rules)
        confined = arena.pool.policy(arena.bot_functions[0], 0)

        def seconds(policy):
            started = time.perf_counter()
            play_games(arena.game, arena.rules, "1", fixtures, [policy])
            return time.perf_counter() - started

        shares = [seconds(local) / seconds(confined) for _ in range(repeats + 1)][1:]
    result = f"{statistics.median(shares):.0%} ({min(shares):.0%} to {max(shares):.0%} in {repeats} tries)"
    return "a confined plain bot's speed, against the engine's process", result, "80% or more"


def saving(folder, game, a, b, players, games=60_000):
    """The games that a precision needs grow with the variance of a sample's contribution to the Elo."""
    plan, sampling = plan_duel(game, a, b, Store(folder), players=players, seed=1).run, Sampling(players)
    paired = sampling.seatings(0, games // sampling.games)
    residuals = []
    with Arena(plan.manifest, plan.bundles.__getitem__) as arena:
        for seatings in (paired._replace(deals=paired.numbers), paired):
            of_a, of_b = sampling.figures(arena.play(seatings)[0])
            residuals.append(of_a / of_a.mean() - of_b / of_b.mean())
    ratio = residuals[0].var() / residuals[1].var()
    log_variance = sum((each**2).var() / each.var() ** 2 / len(each) for each in residuals)
    low, high = ratio * np.exp(np.array([-1.96, 1.96]) * np.sqrt(log_variance))
    result = f"{ratio:.2f} (95%: {low:.2f} to {high:.2f}; {games:,} games each way)"
    return f"games needed, unpaired over paired: {game} for {players}, {a} against {b}", result, "reported"


if __name__ == "__main__":
    for row in measure():
        print(" | ".join(row))
