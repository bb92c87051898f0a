"""The environment variables, each tried for its effect."""

import os
from unittest import mock

import typer

from sim.cli.app import app
from tests.release.outputs import STORES, alea
from tests.support.processes import ALEA, Command, run


def variables(folder):
    with mock.patch.dict(os.environ, ALEA_RESULTS=str(STORES / "format_1")):
        _, listed = alea("runs")
    submit = typer.main.get_command(app).commands["submit"]
    with mock.patch.dict(os.environ, ALEA_TOKEN="secret"):
        given = submit.make_context("submit", ["mine.py"]).params
    third_game = {"ALEA_GAMES": STORES.parent / "games" / "close_call"}
    started = run([ALEA, "new", "close-call", "mine.py"], folder, third_game)
    return {
        "ALEA_RESULTS": {"names the store": "house" in [each["run"] for each in listed["runs"]]},
        "ALEA_TOKEN": {"gives the token": "secret" in given.values()},
        "ALEA_GAMES": {"adds a game": started.returncode == 0},
        "ALEA_CACHE": {"names the cache": _is_cache_used(folder)},
    }


def _is_cache_used(folder):
    cache, words = folder / "cache", [ALEA, "run", "chip-trick", "--games", 3, "--workers", 0]
    with Command(words, folder, {"ALEA_CACHE": cache}) as command:  # ended early, since compiling is slow
        command.wait_for(lambda: cache.exists() or command.returncode is not None)
    return cache.exists()
