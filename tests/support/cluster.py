"""A real Ray cluster on one machine.

Each node has network, mount and host-name namespaces of its own. A bridge in a further namespace
joins them, and none has a route out. The first node, `node1`, is the head.

    with open_cluster(hidden=store) as cluster:
        with cluster.drive([ALEA, "run", "216", "--address", cluster.address, ...]) as command:
            cluster.kill("node2")
            command.wait()
"""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from sim.engine.jit.code_cache import cache_root
from tests.support.processes import Command, require

MOST_NODES = 8
STARTED = "Ray runtime started"
HOLD = ["sh", "-c", "echo ready && exec sleep infinity"]
# A node sees an empty folder in place of the hidden one, and looks up names only in its own table.
ISOLATE = """set -e
hostname "$1"
mount -t tmpfs none "$2"
mount --bind "$3" /etc/hosts
[ ! -e /etc/resolv.conf ] || mount --bind /dev/null /etc/resolv.conf
shift 3
exec "$@"
"""


@contextmanager
def open_cluster(hidden, nodes=2):
    """`nodes` nodes of one CPU each, which cannot see what is in the existing folder `hidden`."""
    require("ip", "unshare", "nsenter")
    if subprocess.run([*unshare_as_root(), "--net", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("this system does not allow namespaces")
    with ExitStack() as stack:
        # Ray's sockets need a short path.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="nodes-", dir="/tmp")))
        cluster = Cluster(hidden, folder, stack)
        for name in [cluster.start_node() for _ in range(nodes)]:
            cluster.wait_for(name)
        yield cluster


def unshare_as_root():
    return ["unshare", "--map-root-user"] if os.geteuid() else ["unshare"]


def enter(holder):
    """The words that run a command in the network of `holder`."""
    user = ["--user", "--preserve-credentials"] if os.geteuid() else []
    return ["nsenter", f"--target={holder.pid}", "--net", *user]


def address_of(name):
    return f"10.77.0.{name.removeprefix('node')}"


class Cluster:
    address = f"{address_of('node1')}:6379"

    def __init__(self, hidden, folder, stack):
        self._hidden, self._folder, self._stack = hidden, folder, stack
        self._networks, self._nodes = {}, {}
        self.token = folder / "token"
        self.token.write_text(secrets.token_hex(32))
        names = [f"node{number}" for number in range(1, MOST_NODES + 1)]
        hosts = ["127.0.0.1 localhost\n", *(f"{address_of(name)} {name}\n" for name in names)]
        (folder / "hosts").write_text("".join(hosts))
        self._switch = self._hold([*unshare_as_root(), "--net"])
        self._configure(self._switch, "link add switch type bridge", "link set switch up")

    def drive(self, words, cwd=None, env=None):
        """A `Command` on the head node's network, with the token and a view of the hidden folder."""
        env = {"RAY_AUTH_TOKEN_PATH": self.token, **(env or {})}
        return Command([*enter(self._networks["node1"]), *words], cwd, env)

    def add_node(self, env=None):
        """Returns the new node's name, once it has joined."""
        name = self.start_node(env)
        self.wait_for(name)
        return name

    def kill(self, name):
        """SIGKILL every process of that node."""
        self._nodes[name].kill_all()

    def processes(self, name):
        return self._nodes[name].processes()

    def wait_for(self, name):
        self._nodes[name].wait_for(STARTED)

    def start_node(self, env=None):
        name = f"node{len(self._nodes) + 1}"
        home = self._folder / name
        home.mkdir()
        (home / "ray_bootstrap_config.yaml").write_text("{}")  # or Ray asks which cloud it is in
        head = ["--head", "--port=6379", "--include-dashboard=false"]
        words = [
            *enter(self._plug_in(name)),
            *["unshare", "--mount", "--uts", "sh", "-c", ISOLATE, "sh"],
            *[name, self._hidden, self._folder / "hosts"],
            *[sys.executable, "-P", Path(__file__).with_name("ray_node.py"), address_of(name)],
            *(head if name == "node1" else [f"--address={self.address}"]),
            *["--num-cpus=1", "--num-gpus=0", '--resources={"TPU": 0}', f"--object-store-memory={100 << 20}"],
            *["--min-worker-port=0", "--max-worker-port=0", "--disable-usage-stats", "--block"],
            f"--temp-dir={home}",
        ]
        environment = {
            "ALEA_CACHE": cache_root(),  # or each node would compile the games again
            "HOME": home,
            "TMPDIR": home,
            "PYTHONUNBUFFERED": 1,
            "RAY_AUTH_TOKEN_PATH": self.token,
            "RAY_USAGE_STATS_ENABLED": 0,
            "RAY_USAGE_STATS_REPORT_URL": "disabled",
            "RAY_worker_niceness": 0,  # other tests share these cores
            **(env or {}),
        }
        self._nodes[name] = self._stack.enter_context(Command(words, home, environment))
        return name

    def _plug_in(self, name):
        network = self._networks[name] = self._hold([*enter(self._switch), "unshare", "--net"])
        self._configure(
            self._switch,
            f"link add {name} type veth peer name eth0 netns {network.pid}",
            f"link set {name} master switch up",
        )
        self._configure(
            network, "link set lo up", f"address add {address_of(name)}/24 dev eth0", "link set eth0 up"
        )
        return network

    def _hold(self, words):
        holder = self._stack.enter_context(Command([*words, *HOLD]))
        holder.wait_for("ready")
        return holder

    def _configure(self, holder, *lines):
        subprocess.run([*enter(holder), "ip", "-batch", "-"], input="\n".join(lines), text=True, check=True)
