"""Starts or joins Ray without touching any host that the user did not name.

Only for the relay: this changes the environment and Ray's own classes for good.
"""

import os
import socket
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from sim.errors import WorkersError

_REACH_SECONDS = 5
_JOIN_SECONDS = 20

_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    # Else Ray finds its address by way of a public DNS server, and listens on it.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Else, under `uv run`, Ray uploads the working folder and builds a second environment.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_EMBEDDED = {
    # Records of finished tasks would grow with the run, and nothing reads them.
    "RAY_task_events_report_interval_ms": "0",
    "RAY_enable_metrics_collection": "0",
    # On a laptop whose memory other programs fill, Ray would kill every worker on sight.
    "RAY_memory_monitor_refresh_ms": "0",
    # A bot's limit on waiting must not run out because any other program comes first.
    "RAY_worker_niceness": "0",
}
_ONE_THREAD = {
    f"{pool}_THREADS": "1"
    for pool in ("POLARS_MAX", "NUMBA_NUM", "OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}


def embed(count: int) -> dict[str, str | None]:
    """Start a private Ray in the working folder. Returns what workers must set back."""
    folder = Path.cwd()
    # Workers need the user's HOME to find the compiled code that is cached there.
    users_own = {name: os.environ.get(name) for name in ("HOME", "USERPROFILE")}
    for name in [name for name in os.environ if name.startswith("RAY_")]:
        del os.environ[name]
    os.environ.update(_ALWAYS | _EMBEDDED | _ONE_THREAD)
    os.environ.update(dict.fromkeys([*users_own, "RAY_TMPDIR", "TMPDIR"], str(folder)))
    # Without this file in HOME, Ray asks the cloud-metadata address which cloud it is in.
    (folder / "ray_bootstrap_config.yaml").write_text("{}")

    import ray

    from sim.workers.ray.ray_internals import leave_out_services

    leave_out_services()
    ray.init(
        address="local",
        num_cpus=count,
        num_gpus=0,
        resources={"TPU": 0},  # else Ray looks up TPU metadata
        include_dashboard=False,
        log_to_driver=False,
        object_store_memory=(128 + 16 * count) * 2**20,  # what does not fit goes to disk
    )
    for server in psutil.Process().children():
        threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    return users_own


def _end_with(server: psutil.Process) -> None:
    """Ray's own health checks would take up to a minute to notice that one of its servers died."""
    status = server.wait()
    print(f"one of its servers ended with status {status}", file=sys.stderr, flush=True)
    os._exit(1)


def join(address: str) -> None:
    """Connect to the user's cluster, with their token."""
    os.environ.update(_ALWAYS)
    if address != "auto":
        _check_reachable(address)

    import ray
    from ray.exceptions import AuthenticationError

    from sim.workers.ray.ray_internals import has_local_node

    if not has_local_node():
        raise WorkersError(
            f"No Ray node runs on this machine, so it cannot use the cluster at {address!r}. Run Alea on "
            "a node, or make this machine one: ray start --address HOST:PORT --num-cpus 0"
        )
    joined: Future[None] = Future()

    def connect() -> None:
        try:
            ray.init(address=address, log_to_driver=False, runtime_env={"env_vars": _ONE_THREAD})
            joined.set_result(None)
        except Exception as error:
            joined.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()  # Ray itself would keep trying for minutes
    try:
        joined.result(_JOIN_SECONDS)
    except AuthenticationError as error:
        raise WorkersError(
            f"The Ray cluster at {address!r} needs its token. Set RAY_AUTH_TOKEN_PATH to its file."
        ) from error
    except (TimeoutError, ConnectionError) as error:
        raise WorkersError(
            f"{address!r} does not answer as a Ray cluster, or this machine is not one of its nodes. "
            "Give the address that `ray start --head` printed."
        ) from error


def _check_reachable(address: str) -> None:
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port or "/" in address:
        raise WorkersError(f"{address!r} is not a Ray address. Give the head node's HOST:PORT, or auto.")
    try:
        socket.create_connection((host, port), _REACH_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise WorkersError(
            f"Cannot reach a Ray cluster at {address!r}: {getattr(error, 'strerror', None) or error}. "
            "Check the address, and that the head node is running."
        ) from error
