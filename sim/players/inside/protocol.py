"""What the engine's side and a host agree on."""

import struct

ROWS = struct.Struct("II")  # a request: the first row to answer, and the one after the last
END_OF_REPLY = b"."
UNANSWERED = -(1 << 61)  # in place of each move, until the host writes it
FIXED_VALUES = "fixed:"  # begins the blob of a bot that compiles only if its parameters are constants
HABITS = ("global_random", "clock", "keeps_state")
MAX_BLOB_BYTES = 2**24  # enough for a bot that is built on a copy of `champion`
MAX_LINE_BYTES = 2 * MAX_BLOB_BYTES
MAX_BOTS_IN_BUNDLE = 256
MAX_REDOS = 3  # one for each global generator
TRACEBACK_CHARACTERS = 6000
_NAME_CHARACTERS = 60


def name_problem(name: str) -> str | None:
    if name.lower() == "house":
        return f"the name {name!r} is reserved for the house"
    if not name.isidentifier() or not name.isprintable() or len(name) > _NAME_CHARACTERS:
        return f"a bot's name must be a Python name of at most {_NAME_CHARACTERS} characters"
    return None
