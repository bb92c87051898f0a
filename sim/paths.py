"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. `Path.expanduser` would raise at a name such as `~draft.py`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
