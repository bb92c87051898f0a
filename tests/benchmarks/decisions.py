"""The table of decisions on one core: rows a second, and whether memory grows with the run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

import sim
from tests.benchmarks.measuring import on_one_core

# The bots, the games of the larger size, and the fields that a typical question needs.
RUNS = {
    "chip-trick": ("careful,ducker,random", 20_000, ["legal", "hand", "table", "taking"]),
    "216": ("hasty,thrifty", 10_000, ["legal", "dice", "display", "scores"]),
}
_SMALLER = 4


def measure():
    with tempfile.TemporaryDirectory() as store, on_one_core():
        for game, (bots, games, fields) in RUNS.items():
            sim.run(game, bots.split(","), games=games, seed=1, workers=0, name=game, results=store)
            few = ",".join([*fields, "move", "win"])
            for label, columns, target in (
                ("all columns", "all", "1,000,000"),
                (few.replace(",", ", "), few, "1,000,000"),
                ("observation, move", "observation,move", ""),
                ("export to Parquet", "parquet", ""),
                ("export to CSV", "csv", ""),
            ):
                own = games // 10 if columns == "csv" else games
                rows, seconds, peak = _in_new_process(store, game, own, columns)
                yield f"{game}, {label}: rows/s", f"{rows / seconds:,.0f}", target
                if columns in ("all", "parquet"):
                    fewer, _, lower = _in_new_process(store, game, games // _SMALLER, columns)
                    sizes = f"{lower:.0f} MiB for {fewer:,.0f} rows, {peak:.0f} MiB for {rows:,.0f}"
                    yield f"{game}, {label}: peak memory", sizes, "about the same"


def _in_new_process(*words):
    command = [sys.executable, "-m", __name__, *map(str, words)]
    done = subprocess.run(command, env=os.environ | {"POLARS_MAX_THREADS": "1"}, stdout=-1, check=True)
    return map(float, done.stdout.split())


def _rows(run, games, columns, store):
    if columns in ("parquet", "csv"):
        from sim.reports.export import export_decisions

        choices = {"bots": [], "games": f"0-{games - 1}", "observations": False}
        return export_decisions(
            run._results, Path(store, f"out.{columns}"), **choices, replace=True, warn=print
        )
    table = run.decisions(games=games, observations="observation" in columns)
    return sum(map(len, table.select(pl.all() if columns == "all" else columns.split(",")).collect_batches()))


def _peak_mebibytes():
    """`getrusage` would count the process that started this one."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _main(store, game, games, columns):
    run = sim.open_run(game, results=store)
    with tempfile.TemporaryDirectory() as folder:
        _rows(run, 3, columns, folder)  # loads the compiled code
        started = time.process_time()
        rows = _rows(run, int(games), columns, folder)
        print(rows, time.process_time() - started, _peak_mebibytes())


if __name__ == "__main__":
    _main(*sys.argv[1:])
