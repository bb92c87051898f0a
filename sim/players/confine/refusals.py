"""Says in words what confinement refused a bot, and whether Alea's own set-up is to blame."""

import errno
import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

from sim.installed import site_folders
from sim.players.confine import seccomp
from sim.players.confine.readable import bots_can_read, readable_paths

_NOT_THE_BOT = "The cause is how Alea is installed, not the bot"
_NO_PROCESS = "A bot may not start a process or a pool of processes. It may use threads"
_NO_NETWORK = "A bot may not open a socket or use the network"
_NO_WRITING = "A bot may not write or change files"
_NO_READING = "A bot may only read the files that came with it, and installed packages"
_NO_CALL = "A bot may compute, print and read its own files, but may not make this system call"
# Libraries report a refusal in many ways, so it is known by the module that the error came through.
_BY_MODULE = {
    r"subprocess|multiprocessing|concurrent\.futures\.process|joblib\.externals\.loky|pty": _NO_PROCESS,
    r"socket|ssl|http": _NO_NETWORK,
    r"tempfile": _NO_WRITING,
}
# Functions that are written in C leave no frame, only their name in the line that called them.
_BY_FUNCTION = {
    r"fork|forkpty|posix_spawnp?|exec[lv]p?e?": _NO_PROCESS,
    r"kill|killpg|prlimit|setpriority": "A bot may not signal or inspect other processes",
    r"mkdir|remove|unlink|rmdir|rename|replace|symlink|link|chmod|utime|truncate": _NO_WRITING,
}


def what_was_refused(error: BaseException, own_folder: Path) -> str | None:
    """None if this process is not confined, or if confinement did not cause the error."""
    if sys.platform != "linux" or not seccomp.is_in_force():
        return None
    if isinstance(error, ImportError):
        return next(filter(None, map(_closed_by_its_disk, [str(own_folder), *_library_folders()])), None)
    reasons = (_reason(cause, own_folder) for cause in _chain(error) if isinstance(cause, OSError))
    return next(filter(None, reasons), None)


def _chain(error: BaseException) -> Iterator[BaseException]:
    link: BaseException | None = error
    for _ in range(5):  # a bot can make it a circle
        if link is not None:
            yield link
            link = link.__cause__ or link.__context__


def _reason(error: OSError, own_folder: Path) -> str | None:
    frames = list(traceback.walk_tb(error.__traceback__))
    for frame, _ in frames:
        for modules, reason in _BY_MODULE.items():
            if re.match(rf"({modules})(\.|$)", str(frame.f_globals.get("__name__"))):
                return reason
    if not isinstance(error, PermissionError):
        return None
    if error.errno == errno.EACCES and isinstance(error.filename, str | bytes | os.PathLike):
        return _about_file(Path(os.fsdecode(error.filename)), own_folder)
    if error.errno != errno.EPERM or not frames:
        return None
    line = linecache.getline(frames[-1][0].f_code.co_filename, frames[-1][1])
    return next((why for names, why in _BY_FUNCTION.items() if re.search(rf"\b({names})\(", line)), _NO_CALL)


def _about_file(path: Path, own_folder: Path) -> str:
    path = own_folder / path
    if not _is_closed(str(path)):  # it can be read, or it does not exist
        return _NO_WRITING
    if bots_can_read(path) or Path(os.path.realpath(path)).is_relative_to(own_folder):
        return _closed_by_its_disk(str(path)) or _NO_READING
    if any(Path(os.path.normpath(path)).is_relative_to(folder) for folder in site_folders()):
        return (
            f"{_NOT_THE_BOT}: this package is a link to a folder that bots may not read. "
            "Install the package as a copy"
        )
    return _NO_READING


def _library_folders() -> list[str]:
    return [path for path in readable_paths() if Path(path).is_dir()]


def _closed_by_its_disk(path: str) -> str | None:
    """For a path that hosts were given: Landlock's rules do not hold on some file systems, such as 9p."""
    if not _is_closed(path):
        return None
    return (
        f"{_NOT_THE_BOT}: a confined bot cannot open {path}. Check who may read it. Under WSL, keep Alea, "
        "Python and TMPDIR on Linux's own disk, not under /mnt/c"
    )


def _is_closed(path: str) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)
    return False
