"""Where the files that ship with Alea are, and which version of them this is."""

import hashlib
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Literal

from sim.game_folders import named_games, sources

_PACKAGE = Path(__file__).resolve().parent
# A wheel keeps them inside the package, so that it claims no name that a user's folder may have.
_IN_WHEEL = _PACKAGE / "_bundled"


def folder(name: Literal["bots", "dashboard"]) -> Path:
    """The built-in bots or the dashboard's pages, in an installed wheel or in a checkout."""
    return (_IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent) / name


def version() -> str:
    """Alea's version number."""
    try:
        return metadata.version("alea")
    except metadata.PackageNotFoundError:
        return "uninstalled"


def fingerprint() -> str:
    """The version and a hash of all that can change a game, such as `0.1.0+3fa94c0be21d`.

    A wheel and the checkout that it was built from agree, whatever their line endings. Each named game
    adds its own, as in `0.1.0+3fa94c0be21d with close-call+0be21d3fa94c`, wherever its folder is.
    """
    games = ", ".join(f"{name}+{_hash_of_game(Path(path))}" for name, path in sorted(named_games().items()))
    return f"{_own_fingerprint()} with {games}" if games else _own_fingerprint()


@cache
def _own_fingerprint() -> str:
    return f"{version()}+{_hash(_sources('sim', _PACKAGE) | _sources('bots', folder('bots')))}"


@cache
def _hash_of_game(game: Path) -> str:
    return _hash({path.relative_to(game).as_posix(): path for path in sources(game)})


def _hash(files: dict[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        content = path.read_bytes().replace(b"\r\n", b"\n")
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()[:12]


def _sources(prefix: str, root: Path) -> dict[str, Path]:
    """Code and decks under `root`, by a name that is the same on every system."""
    return {
        f"{prefix}/{path.relative_to(root).as_posix()}": path
        for pattern in ("[!.]*.py", "[!.]*.csv")
        for path in root.rglob(pattern)
        if path.relative_to(root).parts[0] != _IN_WHEEL.name
    }
