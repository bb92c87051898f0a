"""A bot's files, read once into memory, so that later edits on disk change nothing."""

import io
import json
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from sim.errors import BotLoadError
from sim.parameters import Value, Values
from sim.players.text import one_line
from sim.store import SECRET_FOLDERS
from sim.store.bot_files import ENTRY, VALUES, is_clutter, version_of

PICKLE = "memory.pickle"  # the entry of a bot that was captured from memory, and never of one that was read
MAX_BYTES = 50 * 2**20
MAX_FILES = 2000
_MAX_ZIP_BYTES = MAX_BYTES + 2 * 2**20  # room for the zip's own headers
_MAX_PATH_BYTES = 240
_SHAPES = f"a bot is one .py file, or a folder or zip with a {ENTRY}"
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Bundle:
    """`files` maps relative paths, with forward slashes, to contents; `entry` is the one to import."""

    files: dict[str, bytes] = field(repr=False, hash=False)
    entry: str
    content_hash: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "content_hash", version_of(self.files, self.entry))

    def write(self, folder: Path) -> Path:
        """Write the files under `folder`. Return the path from which `read_bundle` reads them back."""
        for name, data in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return folder if self.entry == ENTRY else folder / self.entry

    def as_folder(self) -> dict[str, bytes]:
        """The same version, with its entry called as that of a folder or zip must be."""
        return {ENTRY if name == self.entry else name: data for name, data in self.files.items()}

    @cached_property
    def values(self) -> Values:
        """Of the parameters that are set."""
        return json.loads(self.files.get(VALUES, b"{}"))

    def with_values(self, values: Mapping[str, Value]) -> "Bundle":
        """In place of any that it has."""
        if not values and VALUES not in self.files:
            return self
        code = {name: data for name, data in self.files.items() if name != VALUES}
        return Bundle(code | ({VALUES: json.dumps(values).encode()} if values else {}), self.entry)

    @cached_property
    def code_hash(self) -> str:
        """The same for any values."""
        return self.with_values({}).content_hash

    @property
    def may_need_numba(self) -> bool:
        return self.mentions(rb"compiled\s*=\s*True") or self.imports_numba

    @property
    def imports_numba(self) -> bool:
        return self.mentions(rb"(?:import|from)\s+numba")

    def mentions(self, pattern: bytes) -> bool:
        """Whether the regular expression is found in any of the Python sources."""
        return any(re.search(pattern, data) for name, data in self.files.items() if name.endswith(".py"))


class _RefusedError(Exception):
    """The cause and the way out; `read_bundle` puts the path in front."""


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[Any]]


def read_bundle(path: Path | str) -> Bundle:
    """Read one `.py` file, or a folder or zip with a `bot.py`. Nothing in it is run."""
    path = Path(path)
    try:
        bundle = _read(path)
        if b"\0" in bundle.files[bundle.entry]:
            raise _RefusedError(f"{bundle.entry} is not Python source text. Save it as UTF-8")
        _check_values(bundle)
        return bundle
    except _RefusedError as refusal:
        raise BotLoadError(one_line(f"{path}: {refusal}.", 1000)) from None
    except OSError as error:
        cause = error.strerror or error
        raise BotLoadError(one_line(f"{error.filename or path} cannot be read: {cause}.", 1000)) from None


def _check_values(bundle: Bundle) -> None:
    with suppress(ValueError, RecursionError):
        if isinstance(bundle.values, dict):
            return
    raise _RefusedError(
        f'{VALUES} must hold the values of parameters, such as {{"fear": 3}}. Mend or remove it'
    )


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def is_folder_of_entries(path: Path | str) -> bool:
    """Whether `path` is a folder that holds bots, rather than being one."""
    path = Path(path)
    return path.is_dir() and not (path / ENTRY).exists()


def entries(path: Path | str) -> list[Path]:
    """What may be a bot in a folder of entries, by name. Notes and private modules are passed over."""
    try:
        children = sorted(Path(path).iterdir())
    except OSError as error:
        raise BotLoadError(one_line(f"{path} cannot be read: {error.strerror}.", 1000)) from None
    return [child for child in children if not child.name.startswith((".", "_")) and _may_be_bot(child)]


def _may_be_bot(path: Path) -> bool:
    # A folder with Python but no bot.py is listed too, so that it is refused aloud, not left out.
    if not path.is_dir():
        return path.suffix.lower() in (".py", ".zip")
    folders = path, *(path / name for name in SECRET_FOLDERS)
    return not any(map(_is_workshop, folders)) and any(path.rglob("*.py"))


def _read(path: Path) -> Bundle:
    if not path.exists():
        raise _RefusedError(f"there is no such file or folder; {_SHAPES}")
    if path.is_dir():
        return _from_tree(_folder_members(path))
    if path.is_file() and path.suffix.lower() == ".zip":
        return _from_zip(path)
    if path.is_file() and path.suffix.lower() == ".py":
        name = f"{one_line(path.stem)}.py"
        return Bundle(_contents([_Member(name, path.stat().st_size, partial(path.open, "rb"))]), name)
    raise _RefusedError(f"this is not Python; {_SHAPES}")


def _is_workshop(folder: Path) -> bool:
    """A virtual environment or a part of a store. A bot must not carry off seeds and its rivals' sources."""
    return any(folder.glob(SECRET_FOLDERS.get(folder.name, "pyvenv.cfg")))


def _folder_members(root: Path) -> Iterator[_Member]:
    def fail(error: OSError) -> None:
        raise error

    real_root = root.resolve()
    for parent, folders, files in os.walk(root, onerror=fail):
        folders[:] = [
            name for name in folders if not is_clutter(name) and not _is_workshop(Path(parent, name))
        ]
        for path in (Path(parent, name) for name in folders + files if not is_clutter(name)):
            name = path.relative_to(root).as_posix()
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(real_root)):
                raise _RefusedError(
                    f"the link {name} does not lead to a file in the folder. Put a copy there"
                )
            if path.is_file():
                yield _Member(name, path.stat().st_size, partial(path.open, "rb"))
            elif not path.is_dir():
                raise _RefusedError(f"{name} is not an ordinary file. Remove it")


def _from_zip(path: Path) -> Bundle:
    if path.stat().st_size > _MAX_ZIP_BYTES:
        raise _too_large()
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _from_tree(_zip_members(archive))
        except (*_ZIP_DAMAGE, OSError) as error:
            raise _RefusedError(f"the zip is damaged ({error}). Pack it again") from None


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        name = _zip_name(info)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or re.match(r"[A-Za-z]:", name):
            raise _RefusedError(f"the path {name} leaves the zip's folder. Pack the folder again")
        if name.endswith("/") or not parts or any(map(is_clutter, parts)):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            raise _RefusedError(f"{name} is a link. Pack the file itself")
        if info.flag_bits & 0x1:
            raise _RefusedError("the zip is encrypted. Pack it without a password")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python inflates the other methods without a bound, whatever size the zip declares.
            raise _RefusedError(f"{name} is packed by an unusual method. Pack it as an ordinary zip")
        yield _Member("/".join(parts), info.file_size, partial(archive.open, info))


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    try:  # macOS writes UTF-8 names without the flag that says so
        return name if info.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _from_tree(found: Iterator[_Member]) -> Bundle:
    members = []
    for member in found:
        members.append(member)
        if len(members) > MAX_FILES:
            raise _RefusedError(f"it holds over {MAX_FILES:,} files. Keep only what the bot needs")
    tops = {member.name.partition("/")[0] for member in members}
    if len(tops) == 1 and all("/" in member.name for member in members):
        members = [member._replace(name=member.name.partition("/")[2]) for member in members]
    names = [member.name for member in members]
    if ENTRY not in names:
        raise _RefusedError(f"it has no {ENTRY} at its top; {_SHAPES}")
    _check_names(names)
    return Bundle(_contents(members), ENTRY)


def _check_names(names: list[str]) -> None:
    """Every name must be one that any worker's disk can hold, apart from all the others."""
    for name in names:
        if not name.isprintable() or re.search(r"[:\\]", name) or len(name.encode()) > _MAX_PATH_BYTES:
            raise _RefusedError(f"the name {name[:80]!r} is too long or has unusual characters. Rename it")
    taken = {parent.as_posix().lower() for name in names for parent in Path(name).parents}
    for name in names:
        if name.lower() in taken:
            raise _RefusedError(
                f"the name {name} is used twice (upper and lower case count as the same). Rename one"
            )
        taken.add(name.lower())


def _contents(members: list[_Member]) -> dict[str, bytes]:
    if sum(member.size for member in members) > MAX_BYTES:
        raise _too_large()
    files = {}
    for member in sorted(members, key=lambda member: member.name):
        with member.open() as file:
            files[member.name] = file.read(member.size + 1)
        if len(files[member.name]) != member.size:
            raise _RefusedError(
                f"{member.name} changed while it was read, or its recorded size is wrong. Try again"
            )
    return files


def _too_large() -> _RefusedError:
    return _RefusedError(f"it is over {MAX_BYTES >> 20} MB unpacked. Keep only what the bot needs")
