import shutil
from pathlib import Path

import pytest

from sim.store import Store
from tests.cli.conftest import command  # noqa: F401

STORES = Path(__file__).parents[2] / "store"


@pytest.fixture
def store(tmp_path):
    """The release's store with a sweep, a ladder and a contest, where the commands look for it."""
    return Store(shutil.copytree(STORES / "format_1_service", tmp_path / "results"))
