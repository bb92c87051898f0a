"""How soon `alea serve` ranks an upload, also behind costly bots, and how soon its ladder settles."""

import statistics
import tempfile
import time
from pathlib import Path

from sim.service import access
from sim.service.db import submissions
from sim.service.ladders import standings
from sim.store import Store
from tests.benchmarks.service import GAME, PLAYERS, Room, slowly_until
from tests.support.bot_files import CAREFUL, bot_source
from tests.support.service import request, service_of

AHEAD = {
    "nothing": None,
    "a bot that sleeps 9 s": (f"time.sleep(9)\n{CAREFUL}", "import time"),
    "an import of 2.5 s": (CAREFUL, "import time\nwhile time.process_time() < 2.5: pass"),
    "a bot that thinks 0.8 ms": (
        f"until = time.process_time() + 0.0008\nwhile time.process_time() < until: pass\n{CAREFUL}",
        "import time",
    ),
}


def seconds_to_settle(room, authors):
    """From the first of their uploads, and from the last one's rank."""
    started = time.perf_counter()
    for number in [room.upload(author) for author in authors]:
        room.ranked(number)
    ranked = time.perf_counter()
    slowly_until(
        lambda: (
            time.sleep(1) or not standings.ladder(Store(room.store), GAME, PLAYERS).board.rungs[0].provisional
        )
    )
    settled = time.perf_counter()
    return f"{settled - started:.0f} s, of which {settled - ranked:.0f} s after the last rank"


def measure(field=60, repeats=3):
    rivals = [f"rival {number}" for number in range(field)]
    with tempfile.TemporaryDirectory() as name:
        store = Path(name)
        tokens = access.issue(Store(store), [*rivals, *(f"costly {nth}" for nth in range(len(AHEAD)))])
        with service_of(store) as (_, url):
            room = Room(store, url, tokens)
            yield "from a first start, ten uploads settle in", seconds_to_settle(room, rivals[:10]), "300 s"
            yield f"{field - 10} more uploads settle in", seconds_to_settle(room, rivals[10:]), ""
            for nth, (what, ahead) in enumerate(AHEAD.items()):
                if ahead:
                    source, token = bot_source("mine", *ahead).encode(), tokens[f"costly {nth}"]
                    costly = request(url, "/api/submissions?file=mine.py", "POST", source, token).json["id"]
                times = []
                for rival in rivals[nth * repeats :][:repeats]:
                    started = time.perf_counter()
                    room.ranked(room.upload(rival))
                    times.append(time.perf_counter() - started)
                    if ahead:  # the next upload comes behind its placement, not its check
                        slowly_until(
                            lambda at=costly: submissions.by_number(Store(store), at).outcome != "waiting"
                        )
                result = f"{statistics.median(times):.1f} s; the slowest of {repeats}, {max(times):.1f} s"
                yield f"from upload to rank in a field of {field}, behind {what}", result, "15 s"
