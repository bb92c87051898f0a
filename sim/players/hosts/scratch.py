"""A private temporary folder with copies of bundles. A janitor removes it, even after SIGKILL."""

import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from sim.errors import AleaError
from sim.players.bundle import Bundle
from sim.players.hosts import janitor
from sim.players.hosts.process import start_python


class Scratch:
    def __init__(self) -> None:
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="alea-bots-")).resolve()
        except OSError as error:
            raise _no_room(error) from None
        self._lock = threading.Lock()
        self._copies: dict[tuple[str, str], Path] = {}
        self._janitor = start_python(
            "-I", "-S", janitor.__file__, self.folder, stdin=PIPE, stdout=DEVNULL, bufsize=0
        )

    def copy_of(self, bundle: Bundle) -> Path:
        """A folder that holds this bundle and nothing else."""
        key = (bundle.content_hash, bundle.entry)
        with self._lock:
            if key not in self._copies:
                folder = self.folder / f"bundle{len(self._copies)}"
                try:
                    bundle.write(folder)
                except OSError as error:
                    raise _no_room(error) from None
                self._copies[key] = folder
            return self._copies[key]

    def adopt(self, pid: int) -> None:
        """Have the janitor end this process, should the caller die first."""
        self._tell(f"+{pid}\n")

    def forget(self, pid: int) -> None:
        self._tell(f"-{pid}\n")

    def _tell(self, line: str) -> None:
        assert self._janitor.stdin
        with suppress(OSError):
            self._janitor.stdin.write(line.encode())

    def close(self) -> None:
        if self._janitor.returncode is None:
            self._janitor.communicate(janitor.DONE.encode())
            janitor.remove(self.folder)  # in case the janitor was killed


def _no_room(error: OSError) -> AleaError:
    return AleaError(
        f"Bots cannot be copied to the temporary folder: {error}. Free some space, or set TMPDIR."
    )
