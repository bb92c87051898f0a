"""Files that appear whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from sim.errors import AleaError
from sim.game_folders import check_outside_games
from sim.paths import user_path

FORMAT = 1
_OWN_FOLDERS = ("runs", "bots", "sweeps", "service")
_UNFINISHED = ".unfinished-"


class StoreWriteError(AleaError):
    """The disk is full, or the folder may not be written."""


def store_folder(results: str | os.PathLike[str] | None = None) -> Path:
    folder = user_path(results or os.environ.get("ALEA_RESULTS") or "results").absolute()
    if os.path.isfile(folder):  # noqa: PTH113  (it never raises)
        raise AleaError(f"The store {folder} is a file. Name a folder with --results.")
    check_outside_games(folder)
    return folder


def check_target(file: Path, store: Path) -> None:
    """Of a file that a command is to write for the user, before any work is done."""
    with writing_to(file):
        if not file.parent.is_dir():
            raise AleaError(f"There is no folder {file.parent}. Make it, or write somewhere else.")
        if file.is_dir():
            raise AleaError(f"{file} is a folder. Name a file.")
        if not os.access(file.parent, os.W_OK):
            raise AleaError(f"You may not write in {file.parent}. Write somewhere else.")
        if any(file.parent.resolve().is_relative_to((store / own).resolve()) for own in _OWN_FOLDERS):
            raise AleaError(f"{file} lies among the store's own files. Write it somewhere else.")


def check_format(version: object, what: str) -> None:
    if isinstance(version, int) and version > FORMAT:
        raise AleaError(
            f"{what} has store format {version}, and this Alea reads up to {FORMAT}. Upgrade Alea."
        )


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = "Free some space, or choose a place that you may write."
        raise StoreWriteError(f"Cannot write {path}: {error.strerror or error}. {fix}") from None


@contextlib.contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Write to the path given here; it takes the name `path` once it is safely on the disk."""
    unfinished = _unfinished_beside(path)
    with writing_to(path):
        try:
            yield unfinished
            with unfinished.open("rb+") as file:
                os.fsync(file.fileno())
            unfinished.replace(path)
            _sync_folder(path.parent)
        finally:
            with contextlib.suppress(OSError):
                unfinished.unlink()


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as unfinished:
        unfinished.write_bytes(content)


def write_folder(folder: Path, files: Mapping[str, bytes | Path]) -> bool:
    """All of the files or none. False, with nothing changed, where the folder exists.

    A path is a file that never changes, and takes no more space where the disk can link it.
    """
    unfinished = _unfinished_beside(folder)
    with writing_to(folder):
        try:
            unfinished.mkdir(parents=True)
            for name, content in files.items():
                (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
                _put(unfinished / name, content)
            if folder.exists():
                return False
            try:
                unfinished.rename(folder)
            except OSError:
                if folder.exists():  # another command was quicker
                    return False
                raise
            _sync_folder(folder.parent)
            return True
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)


def _put(path: Path, content: bytes | Path) -> None:
    if isinstance(content, Path):
        with contextlib.suppress(OSError):
            path.hardlink_to(content)
            _sync_folder(path.parent)
            return
        content = content.read_bytes()
    write_whole(path, content)


def read_folder(folder: Path) -> dict[str, bytes]:
    """Without what Python or a file manager may have added to it."""
    paths = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def remove_unfinished(folder: Path) -> None:
    """What a killed writer left. Only the holder of the folder's lock may call this."""
    for path in folder.glob(f"{_UNFINISHED}*"):
        path.unlink(missing_ok=True)


def _unfinished_beside(path: Path) -> Path:
    return path.with_name(f"{_UNFINISHED}{secrets.token_hex(6)}")


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
