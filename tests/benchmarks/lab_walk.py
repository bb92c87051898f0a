"""Follows every link and runs every command that the pages show, and saves a deck after quick edits."""

import re
import shlex
import tempfile
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from tests.support.network import keep_only_loopback

keep_only_loopback()

from dashboard.page import RunPage, all_pages  # noqa: E402
from tests.dashboard.test_replay_and_deck import saved_without_enter  # noqa: E402
from tests.support.bot_files import CAREFUL, write_bot  # noqa: E402
from tests.support.browser import Tab, dashboard_of, open_browser  # noqa: E402
from tests.support.processes import alea  # noqa: E402
from tests.support.service import service_of  # noqa: E402

DECK = "name,kind,points,copies\nTwins,pair,20,9\nTriplets,triple,9,9\nStairs,straight,9,9\n"
TOPICS = ("Seats and table sizes", "Luck, skill and effort")  # those that offer more games
RUNS, EDITS = ("two", "solo deck"), 20


def fill(folder, store):
    """A store elsewhere, with a bot given by path, the house, and a deck whose file is gone."""
    (folder / "mine.csv").write_text(DECK)
    for words in (
        [
            "run",
            "chip-trick",
            "--players",
            2,
            "--bots",
            f"{write_bot(folder, 'own', CAREFUL)},ducker",
            "--name",
            "two",
        ],
        ["run", 216, "--players", 1, "--bots", "hasty", "--rule", "deck=mine.csv", "--name", "solo deck"],
        ["sweep", "chip-trick", "--vary", "limit=21,24", "--bots", "planner", "--name", "limits"],
    ):
        assert alea(*words, "--games", 600, "--workers", 0, "--results", store, cwd=folder).returncode == 0
    (folder / "mine.csv").unlink()


def kind_of(address):
    """Links that differ only in a number or a bot's name lead to the same code. The house is a case apart."""
    parts = urlsplit(address)
    pairs = parse_qsl(parts.query)
    telling = (*RUNS, *TOPICS, "house", "all")
    return parts.path, frozenset(
        (key, value if value in telling or key == "kind" else "") for key, value in pairs
    )


def walk(tab, url, with_service):
    """The links that were followed, those that failed, and the commands that were shown."""
    queue = [f"{url}/{page.path}" for page in all_pages(with_service) if not isinstance(page, RunPage)]
    for run in RUNS:
        paths = [page.path for page in all_pages() if isinstance(page, RunPage)]
        queue += [f"{url}/{path}?{urlencode({'run': run})}" for path in paths]
        queue += [f"{url}/balance?{urlencode({'run': run, 'topic': topic})}" for topic in TOPICS]
    seen, failed, commands = set(), [], set()
    for address in queue:
        if kind_of(address) in seen:
            continue
        seen.add(kind_of(address))
        warnings = " ".join(tab.visit(address).texts(".alea-warning"))
        if "cannot be" in tab.answer or re.search("Unknown|has no (step|player)", warnings):
            failed.append(address)
        commands |= {text.strip() for text in tab.texts("pre") if text.strip().startswith("alea ")}
        links = tab.page.locator("[data-testid=stMain] a[href]").evaluate_all("all => all.map(a => a.href)")
        queue += [urljoin(address, link) for link in links if link.startswith(url)]
    return len(seen), failed, commands


def works(command, folder):
    """With few games, from a folder that has what the page says to save or write."""
    words = shlex.split(command)[1:]
    cheaper = {
        "diagnose": ["--games", 100],
        "find-rules": ["--games", 100, "--vary", "display=4,5" if "216" in words else "limit=21,22"],
    }
    is_playing = words[0] in ("run", "sweep", "balance", "tune", "find-rules", "diagnose", "duel")
    extra = [*cheaper.get(words[0], ["--games", 40]), "--workers", 0] if is_playing else []
    with tempfile.TemporaryDirectory(dir=folder) as here:
        Path(here, "my-deck.csv").write_text(DECK)
        write_bot(Path(here), "my_bot", CAREFUL)
        done = alea(*words, *extra, cwd=here)
        return done.returncode == 0 and not Path(here, "results").exists()


def measure():
    with tempfile.TemporaryDirectory() as name, open_browser() as browser:
        folder, store = Path(name), Path(name, "my store")
        fill(folder, store)
        tab = Tab(browser, viewport={"width": 1440, "height": 1400})
        servers = {
            "alea dashboard": dashboard_of(store),
            "alea serve": service_of(store, "--workers", 0, "--placement-games", 12),
        }
        for server, running in servers.items():
            with running as (_, url):
                followed, failed, commands = walk(tab, url, server == "alea serve")
                yield (
                    f"links that work under `{server}`",
                    f"{followed - len(failed)} of {followed} {failed or ''}",
                    "all",
                )
                broken = [command for command in sorted(commands) if not works(command, folder)]
                yield (
                    "commands that work there",
                    f"{len(commands) - len(broken)} of {len(commands)} {broken or ''}",
                    "all",
                )
                if server == "alea dashboard":
                    tab.visit(f"{url}/deck")
                    saved = sum(
                        saved_without_enter(tab, points) == points for points in range(30, 30 + EDITS)
                    )
                    yield "edits without Enter that are in the saved deck", f"{saved} of {EDITS}", "all"
