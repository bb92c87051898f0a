"""Which files make a version of a bot."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

ENTRY = "bot.py"
VALUES = "alea-parameters.json"  # those that differ from the defaults, so they are a part of the version
_MOST_STRAYS = 20  # each guess hashes the whole bot again
_MOST_REMEMBERED = 100_000
_intact: set[int] = set()


def version_of(files: Mapping[str, bytes], entry: str) -> str:
    digest = hashlib.sha256()
    renamed = {} if ENTRY in files else {entry: ENTRY}  # so a file's name is not hashed
    contents = {renamed.get(name, name): data for name, data in files.items()}
    for name, data in sorted(contents.items()):
        digest.update(f"{name}\0{len(data)}\0".encode(errors="surrogateescape"))
        digest.update(data)
    return digest.hexdigest()


def is_clutter(part: str) -> bool:
    """Of a file or folder that Python or a file manager adds."""
    return part.startswith(".") or part in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


def _files_in(folder: str | Path, prefix: str = "") -> dict[str, os.DirEntry[str]]:
    found: dict[str, os.DirEntry[str]] = {}
    for entry in list(os.scandir(folder)):
        if is_clutter(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            found |= _files_in(entry.path, f"{prefix}{entry.name}/")
        elif entry.is_file():
            found[prefix + entry.name] = entry
    return found


def read_version(folder: Path) -> dict[str, bytes]:
    """The files whose hash is the folder's name, without any strays. Empty if one was changed or lost."""
    try:
        by_age = sorted(_files_in(folder).items(), key=lambda item: item[1].stat().st_mtime_ns)
        found = {name: Path(entry).read_bytes() for name, entry in by_age}
    except OSError:
        return {}
    for names in _guesses(list(found)):
        files = {name: found[name] for name in sorted(names)}
        entries = [ENTRY] if ENTRY in files else [name for name in files if name.endswith(".py")]
        if any(version_of(files, entry) == folder.name for entry in entries):
            return files
    return {}


def is_intact(folder: Path) -> bool:
    """Files are read again only after a change, and only once for all the hard links to them."""
    try:
        stats = [(name, entry.stat()) for name, entry in sorted(_files_in(folder).items())]
    except OSError:
        return False
    marks = tuple(
        (name, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in stats
    )
    state = hash((folder.name, marks))
    if state in _intact:
        return True
    if not read_version(folder):
        return False
    if len(_intact) > _MOST_REMEMBERED:
        _intact.clear()
    _intact.add(state)
    return True


def _guesses(oldest_first: list[str]) -> Iterator[list[str]]:
    """Only the hash says which files belong. A stray is newer than they are, or lies beside a single file."""
    for count in range(len(oldest_first), 1, -1)[: _MOST_STRAYS + 1]:
        yield oldest_first[:count]
    yield from ([name] for name in oldest_first if name.endswith(".py"))
