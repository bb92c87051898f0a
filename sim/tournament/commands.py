"""Commands to suggest to a user."""

import shlex

from sim.store import Store
from sim.store.runs import StoredFolder


def command_for(verb: str, folder: StoredFolder, *arguments: object) -> str:
    """A command on this run or sweep, as it would be typed here."""
    return command_in(folder.store, verb, folder.name, *arguments)


def command_in(store: Store, *words: object) -> str:
    where = [] if store == Store.named() else ["--results", str(store)]
    return shlex.join(["alea", *map(str, words), *where])
