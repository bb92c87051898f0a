"""Takes a loopback port and serves the dashboard on it, in this process, so that nothing can outlive it."""

import errno
import importlib
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from sim import bundled
from sim.errors import AleaError

_LOOPBACK = "127.0.0.1"


def open_port(port: int) -> socket.socket:
    if not 1 <= port <= 65535:
        raise AleaError(f"--port cannot be {port}. Give a number from 1 to 65535.")
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise AleaError(
                f"Port {port} is in use. Stop the program that has it, or choose another with --port."
            ) from None
        raise AleaError(f"Cannot use port {port}: {error.strerror}. Choose another with --port.") from None


def url_of(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}"


def serve(store: Path, listener: socket.socket, on_ready: Callable[[], None]) -> NoReturn:
    """Until Ctrl-C or SIGTERM. `on_ready` is called once the dashboard answers."""
    # Settings meant for the user's own Streamlit apps. Some are read at import.
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    # A wheel has the dashboard inside `sim`, and a user may have a folder of the same name.
    sys.path.insert(0, str(bundled.folder("dashboard").parent))
    importlib.import_module("dashboard.server").serve(store, listener, on_ready)
    raise KeyboardInterrupt
