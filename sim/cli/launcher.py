"""Serves the dashboard in this process so that nothing outlives it, or saves it."""

import errno
import importlib
import ipaddress
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NoReturn

from sim import bundled
from sim.errors import InvalidOptionError
from sim.paths import user_path
from sim.store import files

if TYPE_CHECKING:
    from sim.service.settings import Settings
    from sim.tournament.results import Results

LOOPBACK, DEFAULT_PORT = "127.0.0.1", 8501
_REPORT_MARK = b'<meta name="generator" content="Alea">'


def open_port(port: int, host: str = LOOPBACK) -> socket.socket:
    if not 1 <= port <= 65535:
        raise InvalidOptionError(f"--port cannot be {port}. Give a number from 1 to 65535.")
    try:
        address = ipaddress.ip_address(LOOPBACK if host.lower() == "localhost" else host.strip("[]"))
        family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
        return socket.create_server((str(address), port), family=family)
    except (ValueError, OSError) as error:
        if not isinstance(error, OSError) or error.errno == errno.EADDRNOTAVAIL:
            fix = "Give an IP address of this machine, or 0.0.0.0 for all."
            raise InvalidOptionError(f"--host cannot be {host[:80]!r}. {fix}") from None
        problem = f"Cannot use port {port}: {error.strerror}. Choose another with --port."
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use. Stop the program that uses it, or choose another with --port."
        raise InvalidOptionError(problem) from None


def is_on_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def serve(
    settings: "Settings", listener: socket.socket, on_ready: Callable[[], None], is_service: bool = False
) -> NoReturn:
    """Until Ctrl-C or SIGTERM. `on_ready` is called once the dashboard answers."""
    _load("server.serving").serve(settings, listener, on_ready, is_service)
    raise KeyboardInterrupt


def write_report(results: "Results", file: Path) -> None:
    """The run's pages as one HTML file, whole or not at all. It replaces no file but an earlier report."""
    file = user_path(file)
    files.check_target(file, results.folder.store, (".html", ".htm"))
    with files.writing_to(file):
        if os.path.lexists(file) and not _is_report(file):
            fix = "Choose another name, or remove it."
            raise InvalidOptionError(f"{file} exists, and is not an Alea report. {fix}")
    files.write_whole(file, _load("report.writing").as_html(results).encode())


def _is_report(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return _REPORT_MARK in stream.read(200)


def _load(module: str) -> ModuleType:
    # Settings meant for the user's own Streamlit apps. Some are read at import.
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        del os.environ[name]
    # A wheel has the dashboard inside `sim`, and a user may have a folder of the same name.
    sys.path.insert(0, str(bundled.folder("dashboard").parent))
    return importlib.import_module(f"dashboard.{module}")
