"""Starts the process that forks a bot's hosts while the command is still importing its own libraries."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sim.errors import AleaError
from sim.players.bundle import read_bundle
from sim.players.confine import confinement_gap
from sim.players.given_values import split_text


def prepare_hosts(names: Iterable[str]) -> None:
    """For the names that are files. Whatever is wrong with one is told later, when it is loaded."""
    if confinement_gap():
        return
    from sim.players.hosts.forked import zygote

    for name in names:
        with suppress(AleaError, OSError):
            name, _ = split_text(name)
            if (path := Path(name.rpartition(":")[0] or name)).is_file():
                zygote(read_bundle(path).may_need_numba)
