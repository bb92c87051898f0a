"""What every host may read: Python, its libraries, Alea and its games, never the folders around them."""

import functools
import importlib.util
import site
import sys
import sysconfig
from pathlib import Path

from sim.game_folders import named_games

_PACKAGES = ("sim", "numpy", "numba", "llvmlite")
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/nix/store", "/gnu/store"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)


def package_folders() -> list[Path]:
    """Where this process finds Alea, first, and the packages that a host needs."""
    specs = map(importlib.util.find_spec, _PACKAGES)
    return [Path(spec.origin).absolute().parent for spec in specs if spec and spec.origin]


def site_folders() -> list[str]:
    return site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])


def readable_paths() -> list[str]:
    return [*_libraries(), *named_games().values()]


@functools.cache
def _libraries() -> list[str]:
    paths = [Path(path) for path in (*_SYSTEM, *site_folders(), sysconfig.get_path("stdlib"))]
    paths += [Path(sys.base_prefix, "lib"), Path(sys.base_exec_prefix, sys.platlibdir)]
    for folder in package_folders():
        paths += [folder, folder.with_name(f"{folder.name}.libs")]
    return sorted({str(path.resolve()) for path in paths if path.exists()})


def bots_can_read(path: Path) -> bool:
    """Whether `path` lies among the libraries or games, where nothing can be kept from a confined bot."""
    return any(path.resolve().is_relative_to(readable) for readable in readable_paths())
