"""All that Alea takes from outside Ray's public interface. pyproject.toml pins the version to match.

Ray reads its settings when it is imported, so import this only after they are made.
"""

import subprocess
import sys
from typing import Any

from ray import _raylet
from ray._private import services
from ray._private.node import Node

SKIPPED_STARTS = ("start_api_server", "start_monitor", "start_log_monitor")
AGENT_FLAGS = ("--dashboard_agent_command", "--runtime_env_agent_command")
_AGENT_PORTS = [
    getattr(_raylet, f"{port}_PORT_NAME")
    for port in ("METRICS_AGENT", "METRICS_EXPORT", "DASHBOARD_AGENT_LISTEN", "RUNTIME_ENV_AGENT")
]


def has_local_node() -> bool:
    return bool(services.find_node_ids())


def leave_out_services() -> None:
    """Skip five Python processes that take most of Ray's start and memory, and do nothing here.

    They serve the dashboard, metrics, the autoscaler, log forwarding and runtime environments.
    Ray has no switch for them.
    """
    for name in SKIPPED_STARTS:
        setattr(Node, name, lambda *args, **kwargs: None)
    start_process = services.start_ray_process

    def start_without_agents(command: list[str], *args: Any, **kwargs: Any) -> Any:
        flags = dict(word.partition("=")[::2] for word in command)
        if flags.keys() >= set(AGENT_FLAGS):
            # The raylet insists on two children. These just wait for it to close their input.
            idle = subprocess.list2cmdline([sys.executable, "-ISc", "input()"])
            command = [*command, *(f"{flag}={idle}" for flag in AGENT_FLAGS)]  # the last value counts
            for port in _AGENT_PORTS:
                # The raylet waits for its agents to report these; -1 says that one is not in use.
                _raylet.persist_port(flags["--session_dir"], flags["--node_id"], port, -1)  # type: ignore[attr-defined]
        return start_process(command, *args, **kwargs)

    services.start_ray_process = start_without_agents
