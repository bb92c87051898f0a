"""Private: the `alea` command. A command parses, calls one function and shows the result."""

import atexit
import gc
import os
import signal
import sys
from typing import NoReturn

from sim.errors import AleaError, as_flag, worded

CHECK_FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> NoReturn:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only slow down matrices this small
    atexit.register(gc.freeze)  # or Python would spend most of a second on numba's objects as it ends
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a terminal that cannot show a name must not end a run
            stream.reconfigure(errors="backslashreplace")
    try:
        from sim.cli.app import dispatch

        status = dispatch(sys.argv[1:])
        sys.stdout.flush()
        _warn_if_code_was_not_kept()
    except AleaError as error:
        status = _say(f"alea: {worded(error, as_flag)}", BAD_INPUT)
    except KeyboardInterrupt as interrupt:
        status = _say(f"alea: {str(interrupt) or 'Stopped.'}", INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    sys.exit(status)


def _warn_if_code_was_not_kept() -> None:
    from sim.engine.jit.code_cache import take_warning

    if warning := take_warning():
        print(warning, file=sys.stderr)


def _say(message: str, status: int) -> int:
    from sim.players.text import harmless

    print(harmless(message, 100_000), file=sys.stderr)
    return status
