"""What every host may read: Python, its libraries, Alea and its games, never the folders around them."""

import functools
import importlib.util
import os
import sys
import sysconfig
from pathlib import Path

from sim.game_folders import named_games
from sim.installed import link_targets, site_folders

_PACKAGES = ("sim", "numpy", "numba", "llvmlite", "cloudpickle")
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/nix/store", "/gnu/store"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)


def package_folders() -> list[Path]:
    """Where this process finds Alea, first, and the packages that a host needs."""
    specs = map(importlib.util.find_spec, _PACKAGES)
    return [Path(spec.origin).absolute().parent for spec in specs if spec and spec.origin]


def readable_paths() -> list[str]:
    return [*_libraries(), *named_games().values()]


@functools.cache
def _libraries() -> list[str]:
    paths = [Path(path) for path in (*_SYSTEM, *site_folders(), sysconfig.get_path("stdlib"))]
    paths += [Path(sys.base_prefix, "lib"), Path(sys.base_exec_prefix, sys.platlibdir), *link_targets()]
    for folder in package_folders():
        paths += [folder, folder.with_name(f"{folder.name}.libs")]
    found = {path.resolve() for path in paths if os.path.exists(path)}  # noqa: PTH110  (it never raises)
    # Each path costs every host a rule, and a folder's rule covers all that is in it.
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def bots_can_read(path: Path) -> bool:
    """Whether `path` lies among the libraries or games, where nothing can be kept from a confined bot."""
    real = Path(os.path.realpath(path))
    return any(real.is_relative_to(readable) for readable in readable_paths())
