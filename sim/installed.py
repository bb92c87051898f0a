"""Where installed packages are: in this environment, in those under it, and behind an installer's links.

A host imports this before it can find any library, so it uses only the standard ones.
"""

import csv
import functools
import os
import site
import sys
from collections.abc import Iterator
from pathlib import Path

_SITE_NAMES = ("site-packages", "dist-packages")
_INSTALLERS_OWN = {"__pycache__", "bin", ".lock"}


def own_site_folders() -> list[str]:
    return site.getsitepackages() + ([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])


def site_folders() -> list[str]:
    return own_site_folders() + layers()


@functools.cache
def layers() -> list[str]:
    """The environments that `.pth` files lay under this one, as `uv run --with` does."""
    own = own_site_folders()
    left_out = {Path(path).resolve() for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path}
    others = [path for path in sys.path if path and path not in own and Path(path).resolve() not in left_out]
    return [path for path in others if _holds_only_packages(Path(path))]


def link_targets() -> Iterator[Path]:
    """Where the files of packages really are, if they were installed as links.

    uv links each file to an unpacked wheel in its cache. That wheel counts, and the rest of the cache
    does not. A link into a checkout is an editable install, and does not count either.
    """
    holds_only_packages = functools.cache(_holds_only_packages)
    for entry in (entry for folder in site_folders() for entry in Path(folder).glob("*")):
        if entry.is_symlink():
            if holds_only_packages(entry.resolve().parent):
                yield entry.resolve()
        elif entry.suffix == ".dist-info" and (entry / "METADATA").is_symlink():
            wheel = (entry / "METADATA").resolve().parent.parent
            if holds_only_packages(wheel):
                yield wheel


def _holds_only_packages(folder: Path) -> bool:
    """A checkout, a working folder or a store has something in it that no installer put there."""
    if folder.name in _SITE_NAMES:
        return True
    try:
        records = [path.read_text("utf-8", "replace") for path in folder.glob("*.dist-info/RECORD")]
        rows = csv.reader(line for record in records for line in record.splitlines() if line)
        installed = {row[0].partition("/")[0] for row in rows}
        return bool(installed) and {entry.name for entry in folder.iterdir()} <= installed | _INSTALLERS_OWN
    except (OSError, csv.Error):
        return False
