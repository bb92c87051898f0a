"""Files that appear whole or not at all."""

import contextlib
import errno
import json
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from sim.errors import InvalidOptionError, Option, StoreError
from sim.store import Store

FORMAT = 1
UNFINISHED, _SET_ASIDE = ".unfinished-", ".damaged-"
# Windows cannot replace or remove a file that is being read, nor open one that is being replaced.
_BUSY_FILE_SECONDS = 10.0 if os.name == "nt" else 0.0
_FIXES = {
    errno.ENOLCK: "Its disk cannot lock files. Some network disks cannot. Keep the store on a local disk.",
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Free some space, or choose another disk."),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), "Choose a place where you may write."),
}

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


class StoreWriteError(StoreError):
    """The disk is full, or the folder may not be written."""


class DamagedError(StoreError):
    """A file that Alea wrote is missing, or is no longer what it wrote."""


def check_target(file: Path, store: Store, suffixes: Sequence[str], replace: bool = True) -> None:
    """Of a file that a command is to write for the user, before any work is done."""
    if not file.name.lower().endswith(tuple(suffixes)):
        endings = " or ".join(suffixes)
        raise InvalidOptionError(f"Cannot write {file} in that format. End its name in {endings}.")
    with writing_to(file):
        if not file.parent.is_dir():
            raise InvalidOptionError(f"There is no folder {file.parent}. Make it, or write somewhere else.")
        if file.is_dir():
            raise InvalidOptionError(f"{file} is a folder. Name a file.")
        if not os.access(file.parent, os.W_OK):
            raise InvalidOptionError(f"You have no permission to write in {file.parent}. Write elsewhere.")
        if store.owns(file.parent):
            raise InvalidOptionError(f"{file} is among the store's own files. Write it somewhere else.")
    if os.path.lexists(file) and not replace:
        raise InvalidOptionError(
            f"{file} exists. Choose another name, or replace it with ", Option("force"), "."
        )


def check_format(version: object, what: str, newest: int = FORMAT) -> None:
    if isinstance(version, int) and version > newest:
        raise StoreError(
            f"{what} has store format {version}, and this Alea reads up to {newest}. Upgrade Alea."
        )


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = _FIXES.get(error.errno or 0, "Check the path and its disk, or choose another place.")
        raise StoreWriteError(f"Cannot write {path}: {error.strerror or error}. {fix}") from None


def when_not_busy(action: Callable[[], T]) -> T:
    """Do something to a file. On Windows, try again while another process has it open for a moment."""
    deadline = time.monotonic() + _BUSY_FILE_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(0.01)
    return action()


def read_whole(path: Path) -> bytes:
    """Of a file that another process may be replacing."""
    return when_not_busy(path.read_bytes)


def read_record(path: Path, model: type[Model], what: str, newest: int, remark: str = "") -> Model:
    """From a JSON file with a `format`. If the file is damaged, `remark` ends the message."""
    try:
        content = json.loads(read_whole(path))
        check_format(content.get("format"), what, newest)
        return model.model_validate(content)
    except (FileNotFoundError, NotADirectoryError, ValueError, AttributeError):
        fix = "Run `alea doctor`, or restore it from a backup."
        raise DamagedError(f"{path} is {missing_or_damaged(path)}. {fix}{remark}") from None
    except OSError as error:
        raise StoreError(f"{path} is unreadable: {error.strerror}. Check who owns it.{remark}") from None


def missing_or_damaged(path: Path) -> str:
    return "damaged" if os.path.lexists(path) else "missing"


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Write to the path given here; it takes the name `path` once it is safely on the disk."""
    unfinished = _unfinished_beside(path)
    with writing_to(path):
        try:
            yield unfinished
            with unfinished.open("rb+") as file:
                os.fsync(file.fileno())
            when_not_busy(lambda: unfinished.replace(path))
            _sync_folder(path.parent)
        finally:
            with contextlib.suppress(OSError):
                unfinished.unlink()


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as unfinished:
        unfinished.write_bytes(content)


def write_folder(folder: Path, files: Mapping[str, bytes | Path], mode: int = 0o777) -> bool:
    """All of the files or none. False, with nothing changed, where the folder exists.

    A path is a file that never changes, and takes no more space where the disk can link it.
    """
    unfinished = _unfinished_beside(folder)
    with writing_to(folder):
        try:
            unfinished.mkdir(mode, parents=True)
            for name, content in files.items():
                (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
                _put(unfinished / name, content)
            if folder.exists():
                return False
            try:
                when_not_busy(lambda: unfinished.rename(folder))
            except OSError:
                if folder.exists():  # another command was quicker
                    return False
                raise
            _sync_folder(folder.parent)
            return True
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)


def remove_folder(folder: Path) -> None:
    """At one stroke, so that no list and no backup finds a part of it."""
    leaving = _unfinished_beside(folder)
    with contextlib.suppress(OSError):
        when_not_busy(lambda: folder.rename(leaving))
    shutil.rmtree(leaving, ignore_errors=True)


def _put(path: Path, content: bytes | Path) -> None:
    if isinstance(content, Path):
        with contextlib.suppress(OSError):
            path.hardlink_to(content)
            _sync_folder(path.parent)
            return
        content = content.read_bytes()
    write_whole(path, content)


def folders_with(parent: Path, *signs: str) -> list[str]:
    """The names of those that hold any of `signs`, without those that are still being written."""
    names = (path.name for path in parent.glob("[!.]*"))
    return sorted(name for name in names if any(os.path.lexists(parent / name / sign) for sign in signs))


def set_aside(path: Path) -> None:
    """Under a hidden name, so that mending loses nothing. There may be nothing at `path`."""
    with writing_to(path), contextlib.suppress(FileNotFoundError):
        path.rename(path.with_name(f"{_SET_ASIDE}{secrets.token_hex(3)}-{path.name}"))


def remove_unfinished(folder: Path) -> None:
    """What a killed writer left. Only the holder of the folder's lock may call this."""
    for path in folder.glob(f"{UNFINISHED}*"):
        path.unlink(missing_ok=True)


def _unfinished_beside(path: Path) -> Path:
    return path.with_name(f"{UNFINISHED}{secrets.token_hex(6)}")


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
