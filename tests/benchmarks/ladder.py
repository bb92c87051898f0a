"""Whether a ladder's intervals can be trusted, whatever the order of arrival. It takes about 15 minutes."""

import itertools
import math
import random
import statistics
import tempfile
from pathlib import Path

from sim.players.naming import resolve_one
from sim.service.db import jobs
from sim.service.db.jobs import Priority
from sim.service.jobs import runner, work
from sim.service.ladders import standings
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.workers.opening import open_workers
from tests.support.bot_files import CAREFUL, LOWEST, now_and_then, write_bot

FAMILIES = {
    "careful": CAREFUL,
    "near": now_and_then("return rng.choice(view.legal)", 0.05),
    "lowest": LOWEST,
    "flaky": now_and_then("raise IndexError", 0.02),
}
FIRST_VERSION, THROWN_OUT = "return view.legal[-1]", now_and_then("os._exit(1)", 0.01)
COPIES, REPLACED = (7, 7, 7, 15), 3  # of each family, on each ladder; and authors who begin with another bot


class Class:
    def __init__(self, folder, workers):
        self.folder, self.workers, self.settings = folder, workers, Settings(store=Store(folder / "store"))

    def submit(self, author, body):
        """Without a check, which would refuse the flaky ones."""
        store, path = self.settings.store, write_bot(self.folder, "mine", body, "import os")
        bot, bundle, _ = resolve_one(path, None, store)
        Registry(store).add(bot.model_copy(update={"author": author}), bundle.files)
        return self.play(Priority.LAUNCHED)

    def play(self, until):
        """The rated rungs, once all jobs of Chip Trick's usual ladder up to that priority are done."""
        store = self.settings.store
        work.do_chores(self.settings)
        while (job := jobs.take_next(store)) and job.priority <= until:
            if job.spec.get("game") == "216":
                jobs.fail(store, job, "not measured")
            else:
                runner.play(job, self.settings, self.workers)
                work.do_chores(self.settings)
        if job:
            jobs.put_back(store, job)
        rungs = standings.ladder(store, "chip-trick", 3).board.rungs
        return {rung.label: rung for rung in rungs if rung.elo is not None}


def margin(rung):
    return (rung.elo_high - rung.elo_low) / 2


def agree(first, second):
    return abs(first.elo - second.elo) <= math.hypot(margin(first), margin(second))


def stages(seed, copies, workers):
    """The provisional and the settled ratings: half-way, at the end, and with a bot that is thrown out."""
    lots = random.Random(seed)
    arrivals = [(f"{family} {copy}", body) for family, body in FAMILIES.items() for copy in range(copies)]
    if seed % 2:  # else family by family, which shifts the field most
        lots.shuffle(arrivals)
    elif seed % 4:
        arrivals.reverse()
    half = len(arrivals) // 2
    early = [(author, FIRST_VERSION) for author, _ in lots.sample(arrivals[half:], REPLACED)]
    with tempfile.TemporaryDirectory() as name:
        room = Class(Path(name), workers)
        room.play(Priority.SETTLING)
        for batch in ([*early, *arrivals[:half]], arrivals[half:], [("out", THROWN_OUT)]):
            for author, body in batch:
                provisional = room.submit(author, body)
            settled = room.play(Priority.SETTLING)
            assert not any(rung.provisional for rung in settled.values())
            yield provisional, settled


def share(cases):
    return f"{statistics.mean(cases):.1%} of {len(cases)}"


def measure():
    pairs, covered, unmoved, middles, widths = [], {each: [] for each in COPIES}, [], [], []
    with open_workers(None) as workers:
        for seed, each in enumerate(COPIES):
            *grown, (_, with_thrown_out) = stages(seed, each, workers)
            for provisional, settled in grown:
                versions = {rung.bot.version for rung in settled.values() if not rung.bot.builtin}
                for version in versions:
                    copies = [rung for rung in settled.values() if rung.bot.version == version]
                    pairs += itertools.starmap(agree, itertools.combinations(copies, 2))
                covered[each] += [
                    own.elo_low <= settled[bot].elo <= own.elo_high for bot, own in provisional.items()
                ]
                middles.append(statistics.median(map(margin, settled.values())))
                widths += map(margin, provisional.values())
            unmoved += [agree(rung, with_thrown_out[label]) for label, rung in grown[-1][1].items()]
    yield "the interval of two copies' difference covers 0", f"{share(pairs)} pairs", "93% of 300"
    yield "the median settled margin, in the widest ladder", f"±{max(middles):.1f} Elo", "±10"
    for each, cases in covered.items():
        field = f"on the way to {each * len(FAMILIES)} bots"
        yield f"a provisional interval covers the settled rating, {field}", share(cases), "90%"
    yield "the median provisional margin", f"±{statistics.median(widths):.1f} Elo", ""
    yield "ratings that agree with and without a disqualified bot", share(unmoved), "all"
