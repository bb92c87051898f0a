"""A program that was written against a release still works. docs/architecture.md states the promise."""

import json
from pathlib import Path

import pytest

from tests.release.compare import breaks
from tests.release.surface import PARTS

pytestmark = pytest.mark.slow

SNAPSHOTS = {
    path.stem: json.loads(path.read_text()) for path in Path(__file__).parent.glob("snapshots/*.json")
}


@pytest.mark.parametrize("part", PARTS)
def test_all_that_a_release_offered_is_still_there(part, tmp_path):
    released = {name: snapshot[part] for name, snapshot in SNAPSHOTS.items() if part in snapshot}
    assert released
    current = PARTS[part](tmp_path)
    broken = [f"since {name}: {each}" for name, facts in released.items() for each in breaks(facts, current)]
    assert not broken, "\n".join(broken)


def test_every_part_of_a_snapshot_is_compared():
    assert {part for snapshot in SNAPSHOTS.values() for part in snapshot} == set(PARTS)
