"""How soon a browser shows each page's charts, on 100,000 games and on 10 million. It takes minutes."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import measured
from tests.support.network import keep_only_loopback

GAMES = ("chip-trick", "216")
REPEATS = 3


def measure(small="100k", large="10M"):
    """In a new process: the browser needs a network namespace, which only one without threads can enter."""
    words = [sys.executable, "-m", __spec__.name, small, large]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        yield from map(json.loads, process.stdout)
    if process.returncode:
        raise RuntimeError("The pages could not be measured")


def rows(sizes):
    """From following a link to the last chart drawn: the median, with the browser's cache warm.

    The run is touched before each visit, so that the server reads it and works everything out anew.
    """
    from dashboard.page import RunPage, all_pages
    from tests.support.browser import Tab, dashboard_of, open_browser

    pages = [page for page in all_pages() if isinstance(page, RunPage)]
    with tempfile.TemporaryDirectory() as name:
        store = Path(name)
        for game in GAMES:
            for size in sizes:
                measured("run", game, "--games", size, "--name", f"{game}-{size}", "--results", store)
        with dashboard_of(store) as (_, url), open_browser() as browser:
            tab = Tab(browser, viewport={"width": 1440, "height": 900})
            yield "the first visit, with an empty cache", f"{seconds_to_draw(tab, url):.2f} s", ""
            for game in GAMES:
                for page in pages:
                    times = {size: [] for size in sizes}
                    for size in sizes * REPEATS:
                        (store / f"runs/{game}-{size}/manifest.json").touch()
                        times[size].append(seconds_to_draw(tab, f"{url}/{page.path}?run={game}-{size}"))
                    small, large = map(statistics.median, times.values())
                    result = f"{large:.2f} s, {large / small:.2f} times that on {sizes[0]}"
                    result += f"; the slowest visit to either, {max(map(max, times.values())):.2f} s"
                    yield f"{page.title}, {game}, {sizes[1]} games", result, "2 s, and 1.5 times"
            for page in all_pages():
                if page not in pages:
                    seconds = [seconds_to_draw(tab, f"{url}/{page.path}") for _ in range(REPEATS)]
                    yield page.title, f"{statistics.median(seconds):.2f} s", "2 s"


def seconds_to_draw(tab, url):
    tab.page.goto("about:blank")
    started = time.perf_counter()
    tab.visit(url)
    return time.perf_counter() - started


if __name__ == "__main__":
    keep_only_loopback()
    for row in rows(sys.argv[1:]):
        print(json.dumps(row), flush=True)
