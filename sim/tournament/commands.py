"""Commands to suggest to a user."""

import shlex

from sim.store import Store
from sim.store.runs import StoredFolder


def command_for(verb: str, folder: StoredFolder, *arguments: object) -> str:
    """A command on this run or sweep, as it would be typed here."""
    store = [] if folder.store == Store.named() else ["--results", str(folder.store)]
    return shlex.join(["alea", verb, folder.name, *map(str, arguments), *store])
