"""How `alea serve` answers a room full of viewers. It takes minutes."""

import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from sim.store import Store
from tests.benchmarks.measuring import measured
from tests.benchmarks.pages import seconds_to_draw
from tests.support.bot_files import CAREFUL, bot_source
from tests.support.network import keep_only_loopback
from tests.support.waiting import wait_until

GAME, PLAYERS = "chip-trick", 3
STAY_SECONDS = 10  # for which a viewer looks at a page, while its live parts are drawn again
PATIENCE_SECONDS = 1800


def measure(field=20, viewers=20, repeats=3, flags=()):
    """In a new process: the browser needs a network namespace, which only one without threads can enter."""
    words = [sys.executable, "-m", __spec__.name, *map(str, (field, viewers, repeats, *flags))]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        yield from map(json.loads, process.stdout)
    if process.returncode:
        raise RuntimeError("The service could not be measured")


class Room:
    """Authors with tokens, who upload over HTTP. Each upload is a new version."""

    def __init__(self, store, url, tokens):
        self.store, self.url, self.tokens, self._uploads = store, url, tokens, itertools.count()

    def upload(self, author, form=""):
        from tests.support.service import request

        number = next(self._uploads)
        body = f"if rng.random() < 0.{number % 10}:  # {number}\n    return rng.choice(view.legal)\n{CAREFUL}"
        source = bot_source("mine", body, form=form).encode()
        answer = request(self.url, "/api/submissions?file=mine.py", "POST", source, self.tokens[author])
        assert answer.status == 202, answer.body
        return answer.json["id"]

    def checked(self, number):
        from sim.service.db import submissions

        receipt = submissions.by_number(Store(self.store), number)
        assert receipt.outcome != "refused", receipt.check
        return receipt.bot

    def rung_of(self, bot):
        from sim.service.ladders import standings

        rungs = standings.ladder(Store(self.store), GAME, PLAYERS).board.rungs
        return next((rung for rung in rungs if rung.bot == bot), None)

    def jobs(self, *states):
        from sim.service.db import jobs

        return sum(
            count for state, count in jobs.count_by_state(Store(self.store)).items() if state in states
        )

    def ranked(self, number):
        """Its rung, and the time at which its check was over."""
        bot, checked_at = slowly_until(lambda: self.checked(number)), time.perf_counter()
        return slowly_until(lambda: self.rung_of(bot)), checked_at


def slowly_until(condition):
    """Looking often would take a share of the cores that are measured."""
    return wait_until(lambda: condition() or time.sleep(0.2), PATIENCE_SECONDS)


def rows(field, viewers, repeats, flags):
    from sim.games import get_game
    from sim.service import access
    from sim.tournament.plan import default_field
    from tests.support.service import service_of

    rivals = [f"rival {number}" for number in range(field - len(default_field(get_game(GAME))))]
    with tempfile.TemporaryDirectory() as name:
        store = Path(name)
        measured("run", GAME, "--games", "100k", "--name", "spring", "--workers", 0, "--results", store)
        tokens = access.issue(Store(store), [*rivals, "newcomer"])
        with service_of(store, *flags) as (_, url):
            room = Room(store, url, tokens)
            uploads = [room.upload(rival, "compiled" * (at % 2)) for at, rival in enumerate(rivals)]
            for number in uploads:
                room.ranked(number)
            yield from viewer_rows(room, rivals, viewers, repeats)


def viewer_rows(room, rivals, viewers, repeats):
    """A real browser is timed from following a link to its last chart, with its cache warm."""
    from sim.service.http.gate import COOKIE
    from tests.support.browser import Tab, open_browser
    from tests.support.reader import reader_of

    links = ["ladder", "?run=spring", "submit", "bot?run=spring", "head-to-head?run=spring"]
    done, waits, busy = threading.Event(), [], []

    def view(number):
        time.sleep(STAY_SECONDS * number / viewers)
        with reader_of(room.url, room.tokens[rivals[number % len(rivals)]]) as reader:
            for turn in itertools.takewhile(lambda _: not done.is_set(), itertools.count(number)):
                started = time.perf_counter()
                reader.read(links[turn % len(links)])
                waits.append(time.perf_counter() - started)
                reader.stay(STAY_SECONDS)

    with open_browser() as browser, ThreadPoolExecutor(viewers) as threads:
        tab = Tab(browser, viewport={"width": 1440, "height": 900})
        tab.page.context.add_cookies([{"name": COOKIE, "value": room.tokens[rivals[0]], "url": room.url}])
        tab.visit(f"{room.url}/ladder")
        viewing, times = [threads.submit(view, number) for number in range(viewers)], {}
        try:
            time.sleep(STAY_SECONDS)
            for turn, link in enumerate(links * repeats):
                if room.jobs("queued") < 2:
                    slowly_until(partial(room.checked, room.upload(rivals[turn % len(rivals)])))
                busy.append(room.jobs("running"))
                times.setdefault(link, []).append(seconds_to_draw(tab, f"{room.url}/{link}"))
        finally:
            done.set()
        for each in viewing:
            each.result()
    for link, seconds in times.items():
        result = f"{statistics.median(seconds):.2f} s; the slowest of {repeats}, {max(seconds):.2f} s"
        yield f"/{link.partition('?')[0]} in a browser, beside {viewers} viewers and a job", result, "3 s"
    result = f"{statistics.median(waits):.2f} s; the slowest of {len(waits)}, {max(waits):.2f} s"
    yield f"the server's answer to those viewers, who turn the page every {STAY_SECONDS} s", result, "3 s"
    yield "visits that began while a job was running", f"{sum(busy)} of {len(busy)}", "all"


if __name__ == "__main__":
    keep_only_loopback()
    for row in rows(*map(int, sys.argv[1:4]), sys.argv[4:]):
        print(json.dumps(row), flush=True)
