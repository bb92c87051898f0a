"""From `alea demo` to a dashboard that answers."""

import tempfile
import time
from pathlib import Path

from tests.support.processes import ALEA, Command


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for state, target in (
            ("with nothing compiled, as after `pip install`", ""),
            ("after `make install`", "90 s"),
        ):
            started = time.perf_counter()
            with Command(
                [ALEA, "demo", "--port", 18501], folder, {"ALEA_CACHE": Path(folder, "cache")}
            ) as demo:
                demo.wait_for("The dashboard is at")
                yield f"`alea demo`, {state}", f"{time.perf_counter() - started:.0f} s", target
