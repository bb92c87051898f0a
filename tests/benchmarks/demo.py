"""From `alea demo` to a dashboard that answers, with nothing compiled yet."""

import tempfile
import time
from pathlib import Path

from tests.support.processes import ALEA, Command


def measure():
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with Command([ALEA, "demo", "--port", 18501], folder, {"ALEA_CACHE": Path(folder, "cache")}) as demo:
            demo.wait_for("The dashboard is at")
            yield "`alea demo`, first launch", f"{time.perf_counter() - started:.0f} s", "90 s"
