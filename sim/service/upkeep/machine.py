"""The doctor's checks of this machine: whether it confines bots, and keeps compiled code."""

import os
import stat
from collections.abc import Iterator
from functools import partial

from sim.engine.jit import code_cache
from sim.errors import AleaError
from sim.games import game_names
from sim.players.bot_function import LoadFailure
from sim.players.bundle import Bundle
from sim.players.confine import confinement_gap
from sim.players.discovery import discover
from sim.players.limits import Limits
from sim.service.upkeep.problems import Problem
from sim.store import Store
from sim.store.bot_files import ENTRY

_TRIAL_BOT = """
import os
from sim import bot

try:
    os.listdir({folder!r})
except OSError:
    pass
else:
    raise RuntimeError("It could read the store")

@bot({game!r})
def trial(view, rng):
    return view.legal[0]
"""


def confinement(store: Store) -> Iterator[Problem]:
    """With a real bot, since a container or a unit of systemd may forbid what the kernel offers."""
    way_out = "docs/security.md says what confinement needs."
    if gap := confinement_gap():
        yield Problem("confinement", None, f"{gap} The service takes no uploads here. {way_out}")
        return
    source = _TRIAL_BOT.format(folder=str(store), game=next(iter(game_names())))
    try:
        (loaded,) = discover([Bundle({ENTRY: source.encode()}, ENTRY)], Limits())
        failure = loaded.message if isinstance(loaded, LoadFailure) else ""
    except AleaError as error:
        failure = str(error)
    if failure:
        yield Problem("confinement", None, f"A trial of a confined bot failed ({failure}). {way_out}")


def cache(store: Store) -> Iterator[Problem]:
    folder, trial = code_cache.cache_folder(), f"tmp-trial-{os.getpid()}"
    code_cache.write(trial, b"")
    if warning := code_cache.take_warning():
        yield Problem("cache", folder.parent, warning)
        return
    (folder / trial).unlink()
    if os.name == "posix" and any(each.stat().st_mode & stat.S_IWOTH for each in (folder, folder.parent)):
        risk = f"Every user may write in {folder.parent}, and Alea runs the code that it finds there."
        yield Problem("cache", folder.parent, f"{risk} Set ALEA_CACHE to a folder that only you can write.")
    for file in sorted(folder.iterdir()):
        is_code = file.is_file() and file.suffix != ".lock" and not file.name.startswith("tmp")
        if is_code and code_cache.read(file.name) is None:
            remedy = "It was removed, and is compiled again when it is needed."
            yield Problem("cache", file, f"{file} is damaged.", partial(file.unlink, missing_ok=True), remedy)
