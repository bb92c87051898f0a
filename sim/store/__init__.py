"""Private: runs and registered bots on disk. `Store` alone knows where each thing lies."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sim.errors import InvalidOptionError, Option
from sim.game_folders import check_outside_games
from sim.installed import layers
from sim.paths import user_path

# The folders that hold seeds and bots' sources, each with a pattern that only a store's own would match.
SECRET_FOLDERS = {"runs": "*/manifest.json", "bots": f"{'[0-9a-f]' * 64}/*"}


@dataclass(frozen=True)
class Store:
    root: Path

    @classmethod
    def named(cls, results: str | os.PathLike[str] | None = None) -> Self:
        """The store that the user named, or else the usual one. It need not exist yet."""
        root = user_path(results or os.environ.get("ALEA_RESULTS") or "results").absolute()
        if os.path.isfile(root):  # noqa: PTH113  (it never raises)
            raise _unfit(root, "is a file. Name a folder")
        check_outside_games(root)
        if any(root.resolve().is_relative_to(Path(layer).resolve()) for layer in layers()):
            raise _unfit(
                root, "is among installed packages, where any bot could read its seeds. Name another"
            )
        return cls(root)

    def __str__(self) -> str:
        return str(self.root)

    def __fspath__(self) -> str:
        return str(self.root)

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def sweeps(self) -> Path:
        return self.root / "sweeps"

    @property
    def bots(self) -> Path:
        return self.root / "bots"

    @property
    def bot_index(self) -> Path:
        return self.bots / "index.json"

    @property
    def spare_bot_index(self) -> Path:
        return self.bots / "index.spare.json"

    @property
    def service(self) -> Path:
        return self.root / "service"

    @property
    def database(self) -> Path:
        return self.service / "service.db"

    @property
    def attachments(self) -> Path:
        return self.service / "decks"

    @property
    def own_folders(self) -> tuple[Path, ...]:
        return self.runs, self.sweeps, self.bots, self.service

    def exists(self) -> bool:
        return any(map(os.path.isdir, self.own_folders))

    @property
    def loading(self) -> Path:
        """Holds each upload for the moment in which it is loaded."""
        return self.service / "loading"

    def service_lock(self, holder: str) -> Path:
        return self.service / f"{holder}.lock"

    def run_path(self, name: str) -> Path:
        return self.runs / name

    def sweep_path(self, name: str) -> Path:
        return self.sweeps / name

    def has_run(self, name: str) -> bool:
        """Even a damaged one: its name is taken."""
        return os.path.lexists(self.run_path(name))

    def has_sweep(self, name: str) -> bool:
        return os.path.lexists(self.sweep_path(name))

    def registered_copy(self, file_of_run: str) -> Path | None:
        """The registry keeps a bot's files under the same names as a run does, so a run can link to them."""
        path = self.root / file_of_run
        return path if path.is_relative_to(self.bots) and path.is_file() else None

    def owns(self, folder: Path) -> bool:
        """Users may keep files of their own in the store, but not in the folders that Alea writes."""
        return any(folder.resolve().is_relative_to(each.resolve()) for each in self.own_folders)


def _unfit(root: Path, cause_and_fix: str) -> InvalidOptionError:
    return InvalidOptionError(f"The store {root} {cause_and_fix} with ", Option("results"), ".")
