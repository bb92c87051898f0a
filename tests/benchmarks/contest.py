"""A class's contest, from roster to sheet. `python -m tests.benchmarks.contest [AUTHORS]` runs it."""

import csv
import json
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.bot_files import CAREFUL, LOWEST, now_and_then, write_bot
from tests.support.processes import alea
from tests.support.service import service_of
from tests.support.waiting import wait_until

GAMES, PLACEMENT_GAMES, _PATIENCE_SECONDS = 6000, 30, 3600
RULE = "limit=20"
BROKEN = (f"assert view.rules.limit != 20\n{CAREFUL}",)  # only under the contest's rule
SLOW = (f"sum(range(3_000_000))\n{LOWEST}",)


def measure(authors=60):
    with tempfile.TemporaryDirectory() as name:
        folder, started = Path(name), time.monotonic()
        rows, stages = hold_contest(folder, authors)
        check(rows, authors)
    times = [(what, f"{end - start:.0f} s", "reported") for what, start, end in stages]
    whole = f"{time.monotonic() - started:.0f} s, with {GAMES:,} games an entry"
    return [
        (f"a contest of {authors} authors, from roster to sheet", whole, "no step by hand for each"),
        *times,
    ]


def bot_of(number, authors):
    """The first are the odd ones, and two share a template. The others are ever sloppier."""
    odd = [(CAREFUL,), (CAREFUL,), SLOW, (CAREFUL,), (CAREFUL,)]
    return (
        odd[number]
        if number < len(odd)
        else (now_and_then("return rng.choice(view.legal)", number / authors),)
    )


def name_of(number):
    return f"Zoë Pupil{number:02}"


def hold_contest(folder, authors):
    def organise(*words):
        result = alea(*words, "--json", cwd=folder)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def submit(number, refused=False):
        file = write_bot(folder / str(number), "mine", *(BROKEN if refused else bot_of(number, authors)))
        token = {"ALEA_TOKEN": tokens[name_of(number)]}
        result = alea("submit", file, "--server", url, "--json", env=token, timeout=_PATIENCE_SECONDS)
        assert result.returncode == int(refused), result.stdout[:3000] + result.stderr
        return json.loads(result.stdout)["notes"][0]

    def is_done():
        time.sleep(5)  # asking costs a core for a second
        seen = organise("contest", "show", "Cup")
        assert seen["state"] != "stopped", seen["message"]
        return seen["state"] == "done"

    people = [f"Pupil{number:02};Zoë;pupil{number}@example.org" for number in range(authors)]
    (folder / "class.csv").write_text("\r\n".join(["Last name;First name;E-mail", *people]), "utf-8-sig")
    organise("invite", "--roster", "class.csv", "--out", "tokens.csv")
    tokens = {row["author"]: row["token"] for row in read(folder / "tokens.csv")}
    terms = ("--deadline", "+1d", "--games", GAMES, "--rule", RULE)
    organise("contest", "create", "Cup", "chip-trick", "--roster", "class.csv", *terms)
    with service_of(folder / "results", "--placement-games", PLACEMENT_GAMES) as (service, url):
        opened = time.monotonic()
        assert submit(1, refused=True).endswith("You have no entry.")
        with ThreadPoolExecutor(3) as threads:
            assert all(note.startswith("It is your entry") for note in threads.map(submit, range(2, authors)))
        closed = time.monotonic()
        organise("contest", "close", "Cup")
        assert all(submit(number).startswith("It came too late") for number in (0, 1))
        wait_until(is_done, _PATIENCE_SECONDS)
        ended = time.monotonic()
        service.send(signal.SIGINT, whole_group=True)
        assert "Traceback" not in service.wait().stderr
    organise("contest", "sheet", "Cup", "sheet.csv")
    stages = [("submitting and checking", opened, closed), ("from the close to the results", closed, ended)]
    return {row["author"]: row for row in read(folder / "sheet.csv")}, stages


def read(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def check(rows, authors):
    late, broken, slow, template, twin, *others = (rows[name_of(number)] for number in range(authors))
    assert len(rows) == authors
    assert (late["status"], broken["status"], "came late" in broken["note"]) == ("late", "refused", True)
    assert (slow["status"], slow["rank_low"], "ms per decision" in slow["note"]) == ("disqualified", "", True)
    assert twin["plays_like"].startswith("the built-in bot careful: same move in 100.0%")
    assert (template["version"], template["win_share"]) == (twin["version"], twin["win_share"])
    for row in (template, twin, *others):
        assert (row["status"], row["faults"], int(row["built_in_games"])) == ("ranked", "0", GAMES), row
        assert int(row["games"]) > 0.9 * GAMES, row
        for figure in ("elo", "win_share"):
            assert float(row[f"{figure}_low"]) < float(row[figure]) < float(row[f"{figure}_high"]), row
    sloppiest = others[-1]
    assert int(template["rank_high"]) < int(sloppiest["rank_low"])
    assert float(template["win_share_low"]) > float(sloppiest["win_share_high"])


if __name__ == "__main__":
    for line in measure(*map(int, sys.argv[1:])):
        print(" | ".join(line))
