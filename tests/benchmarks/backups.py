"""Backs up a busy `alea serve` at random moments, restores it, and goes on. No result may be another's."""

import contextlib
import itertools
import json
import random
import shutil
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sim.service import access
from sim.service.db import submissions
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.store.runs import RunFolder
from sim.tournament.results import Results
from tests.support.bot_files import CAREFUL, bot_source, now_and_then
from tests.support.processes import alea
from tests.support.registering import register_unchecked
from tests.support.service import jobs_with, request, service_of
from tests.support.waiting import wait_until

GAME, PLAYERS = "chip-trick", 3
PATIENCE_SECONDS = 1800
AUTHORS = [f"author{number}" for number in range(7)]  # few, so that versions are replaced all the time
# A bot's description says what its result must look like. Neighbours in this order never look alike.
KINDS = {
    "sound": CAREFUL,
    "quitter": "os._exit(1)",
    "random": "return rng.choice(view.legal)",
    "flaky": now_and_then("raise ValueError", 0.05),
    "slow": f"time.sleep(0.004)\n{CAREFUL}",
}
DISQUALIFIED, FAIL_THE_CHECK = {"quitter", "slow"}, {"quitter", "flaky"}


class Drill:
    """One line of stores, each restored from the one before."""

    def __init__(self, folder, seed, flags, kinds=tuple(KINDS)):
        self.folder, self.chance, self.flags = folder, random.Random(seed), flags
        self.store = Store(folder / "first")
        self.tokens = access.issue(self.store, AUTHORS)
        self._arrivals = zip(itertools.count(), itertools.cycle(AUTHORS), itertools.cycle(kinds))
        self.receipts, self.backup_seconds, self.busy_backups = {}, [], 0
        self.wrong, self.results, self.disqualified, self.repeated_numbers = [], 0, 0, 0

    @contextlib.contextmanager
    def serving(self, store):
        with service_of(store.root, *self.flags) as (self.service, self.url):
            self.store = store
            yield
            self.service.send(signal.SIGINT)
            self.service.wait()

    def submit(self):
        """Those that the check would refuse go straight into the registry, as if they had fooled it."""
        number, author, kind = next(self._arrivals)
        parts = KINDS[kind], f"import os, time  # {number}"
        if kind in FAIL_THE_CHECK:
            register_unchecked(self.store.root, author, "mine", *parts, description=kind)
            return author
        source, path = (
            bot_source("mine", *parts).encode(),
            f"/api/submissions?file=mine.py&description={kind}",
        )
        answer = request(self.url, path, "POST", source, self.tokens[author])
        assert answer.status == 202, answer.body
        self.receipts[answer.json["id"]] = answer.json["digest"]
        return author

    def ladder(self):
        answer = request(self.url, f"/api/ladders/{GAME}/{PLAYERS}")
        assert answer.status == 200, answer.body
        return answer.json

    def until_placed(self):
        def is_placed():
            return not (submissions.next_waiting(self.store) or self.ladder()["arrivals"] or time.sleep(0.1))

        wait_until(lambda: is_placed() and is_placed(), PATIENCE_SECONDS, lambda: self.service.stderr)

    def back_up_under_load(self, file, longest_wait):
        """Gives the receipts that were confirmed before it began."""
        enough = threading.Event()

        def load():
            while not enough.wait(self.chance.uniform(0, longest_wait / 3)):
                if len(self.ladder()["arrivals"]) < 2 and not submissions.next_waiting(self.store):
                    self.submit()

        with ThreadPoolExecutor() as threads:
            self.submit()
            loading = threads.submit(load)
            try:
                time.sleep(self.chance.uniform(0, longest_wait))
                confirmed, started = dict(self.receipts), time.perf_counter()
                done = alea("backup", file, "--results", self.store)
                assert done.returncode == 0, done.stderr
                self.backup_seconds.append(time.perf_counter() - started)
            finally:
                enough.set()
            loading.result()
        return confirmed

    def round(self, number, longest_wait):
        """The service goes on after the backup, so that its store is the newer one."""
        file = self.folder / f"{number}.tar.gz"
        confirmed = self.back_up_under_load(file, longest_wait)
        author = self.submit()
        self.until_placed()
        self.verify()
        # Or it would be placed again in the same order, and happen to get its own job's number.
        Registry(self.store).retire((GAME, author, "mine"))
        return file, confirmed

    def unpack(self, file, confirmed):
        whole = Store(file.with_name(f"{file.name}-restored"))
        whole.root.mkdir()
        subprocess.run(["tar", "-xf", file, "-C", whole], check=True)
        found = json.loads(alea("doctor", "--dry-run", "--json", "--results", whole).stdout)
        self.wrong += [problem["message"] for problem in found["problems"]]
        kept = {number: getattr(submissions.by_number(whole, number), "digest", None) for number in confirmed}
        self.wrong += [f"Receipt {number} is lost." for number in kept if kept[number] != confirmed[number]]
        results = [job.result for job in jobs_with(whole, state="done")]
        named = [run for result in results for run in result.get("runs") or [result["run"]]]
        self.wrong += [f"The run {run} of a finished job is lost." for run in named if not whole.has_run(run)]
        self.busy_backups += bool(jobs_with(whole, state="running") or submissions.next_waiting(whole))
        return whole

    def put_back_records(self, whole, newer):
        self.repeated_numbers += max(job.id for job in jobs_with(newer)) - max(
            job.id for job in jobs_with(whole)
        )
        newer.database.with_name("service.db-journal").unlink(missing_ok=True)
        shutil.copyfile(whole.database, newer.database)

    def go_on(self):
        self.receipts = {}
        self.submit()
        self.submit()
        self.until_placed()
        self.verify()

    def verify(self):
        rungs = [rung for rung in self.ladder()["rungs"] if not rung["bot"]["builtin"]]
        if {BotVersion(**rung["bot"]) for rung in rungs} != {e.bot for e in Registry(self.store).standing()}:
            self.wrong.append("The ladder is not the standing field.")
        for rung in rungs:
            self.results += 1
            self.disqualified += rung["elo"] is None
            self.wrong += [f"{rung['label']}: {mistake}" for mistake in mistakes_in(rung, rungs, self.store)]
        self.wrong += [f"{job.title}: {job.message}" for job in jobs_with(self.store, state="failed")]

    def run(self, rounds, longest_wait):
        """The two ways to restore take turns at being the store that is backed up next."""
        with self.serving(self.store):
            self.submit()
            self.until_placed()
            backup = self.round(0, longest_wait)
        for number in range(1, rounds + 1):
            newer, whole = self.store, self.unpack(*backup)
            self.put_back_records(whole, newer)
            ending, continuing = (newer, whole) if number % 2 else (whole, newer)
            with self.serving(ending):
                self.go_on()
            shutil.rmtree(ending.root)
            with self.serving(continuing):
                self.go_on()
                if number < rounds:
                    backup = self.round(number, longest_wait)


def mistakes_in(rung, rungs, store):
    """By who played in its run, and by whether the result looks like this kind of bot."""
    bot, kind = BotVersion(**rung["bot"]), rung["bot"]["description"]
    placement = Results(RunFolder(store, rung["run"]))
    (own,) = placement.manifest.schedule.seating
    if placement.manifest.bots[own] != bot:
        yield f"its run {rung['run']} placed {placement.manifest.bots[own].label}"
    if (rung["elo"] is None) != (kind in DISQUALIFIED):
        yield f"a {kind} bot has the rating {rung['elo']} and the flag {rung['flag']!r}"
    if kind not in DISQUALIFIED and bool(rung["faults"]) != (kind == "flaky"):
        yield f"a {kind} bot has {rung['faults']} faults"
    lowest = [other["elo_low"] for other in rungs if other["bot"]["description"] == "random"]
    if kind == "sound" and rung["elo_high"] and any(low and low > rung["elo_high"] for low in lowest):
        yield "a sound bot is surely worse than a random one"


def measure(rounds=20):
    seed = random.randrange(10**6)
    with tempfile.TemporaryDirectory() as folder:
        drill = Drill(Path(folder), seed, flags=("--placement-games", 600, "--submissions-an-hour", 10_000))
        drill.run(rounds, longest_wait=12)
    seconds = drill.backup_seconds
    yield f"backups, each restored whole and as service.db alone (seed {seed})", str(len(seconds)), "20"
    yield "backups that caught a job or a check under way", str(drill.busy_backups), "most"
    yield "job numbers that the newer stores had used already", str(drill.repeated_numbers), "some"
    yield "the time of a backup", f"{statistics.median(seconds):.1f} s; the slowest, {max(seconds):.1f} s", ""
    yield (
        "results compared with their bots",
        f"{drill.results}, of which {drill.disqualified} disqualified",
        "",
    )
    yield "wrong results, lost receipts and damage", "; ".join([str(len(drill.wrong)), *drill.wrong[:5]]), "0"
