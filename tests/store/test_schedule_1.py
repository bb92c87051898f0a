"""Version 1 of the schedule, as release dc6c9fc played it. Never write these runs or hashes again.

A stored run goes on under the version that planned it, so another order of games needs a new version.
"""

import hashlib
import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import sim
from sim.replay.replayer import Replayer
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder
from sim.tournament.runner import PlayContext, resume_run
from sim.tournament.schedule import schedule_of

pytestmark = pytest.mark.slow

UNFINISHED = Path(__file__).with_name("format_1_unfinished")


class Unfinished(NamedTuple):
    played: list[int]
    digests: dict[int, str]  # the release's, for the games that were played, planned, and asked for later


# Each has 23 plain bots at tables of three, which is two pods, and was stopped with one shard still out.
RUNS = {
    "pods": Unfinished(
        [*range(36), *range(69, 90)],
        {
            57: "206e38f3b29461ff600a0f4e4aab9bec",
            483: "6bb565bbce8373de83576e4c0e5fb453",
            690: "3c71169cb81fb1d7cd9e6fa37f1b3d04",
        },
    ),
    "gauntlet": Unfinished(
        [*range(30), *range(99, 120)],
        {
            51: "8c9499789f3c23a5a8073de3852e5f3f",
            198: "c5555623a04638e3ffdac5765408ddbc",
            450: "c013bd20b7667d7b8ef1b44c603279bd",
        },
    ),
}

# By kind, bots and players.
SEATINGS = {
    ("balanced", 1, 1): "2d32da670808170b",
    ("balanced", 70, 1): "cd880e0691d3229a",
    ("balanced", 1, 3): "2d65c09239f0ddd5",
    ("balanced", 2, 4): "8d43ce50932a143e",
    ("balanced", 3, 6): "0ffdc801feee7698",
    ("balanced", 2, 2): "a91fb0f7635eaaf4",
    ("balanced", 32, 2): "834d3012d0cd1094",
    ("balanced", 33, 2): "725e12f952953601",
    ("balanced", 3, 3): "4184c2a53c50df06",
    ("balanced", 7, 3): "7a3d35c268660948",
    ("balanced", 21, 3): "80d94c9bbadb87e2",
    ("balanced", 22, 3): "6e9189a59fee1c4b",
    ("balanced", 60, 3): "6a7467592eb08047",
    ("balanced", 16, 4): "483192e2499ad8bf",
    ("balanced", 17, 4): "eff02a431a5affaa",
    ("balanced", 200, 4): "04f50c7ea13897a9",
    ("balanced", 13, 5): "8193bb118cdaea8b",
    ("balanced", 12, 6): "c09a18a84a7f3aa2",
    ("balanced", 13, 6): "5c9c38f7880d7b97",
    ("fixed", 2, 3): "a984630cbecd0dbe",
    ("fixed", 4, 4): "e2fdc8fcfbcb029a",
    ("gauntlet", 1, 1): "2d32da670808170b",
    ("gauntlet", 2, 2): "a91fb0f7635eaaf4",
    ("gauntlet", 40, 2): "d79a5405b8a16b6e",
    ("gauntlet", 2, 4): "b6b29002ce0ec469",
    ("gauntlet", 5, 3): "c4619c3f06344cd6",
    ("gauntlet", 21, 3): "2c91e0a6cd84dd58",
    ("gauntlet", 22, 3): "fa0da92bdad7f9ea",
    ("gauntlet", 60, 3): "c2bf2ef0f14fbbd0",
    ("gauntlet", 200, 4): "3272ee0b54030179",
    ("gauntlet", 13, 6): "e2651edbe2c6a39c",
}


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(UNFINISHED, tmp_path / "store")


@pytest.mark.parametrize("name", RUNS)
def test_an_unfinished_run_opens_and_replays(store, name):
    played, digests = RUNS[name]
    run = sim.open_run(name, results=store)
    assert (run.report()["complete"], run.report()["digest"]) == (False, digests[len(played)])
    assert run.games().collect()["game"].unique().sort().to_list() == played
    with Replayer(RunFolder.open(Store(store), name)) as replayer:
        assert all(replayer.replay(game).repeats for game in (played[0], played[-1]))


@pytest.mark.parametrize("name", RUNS)
def test_an_unfinished_run_resumes_and_extends_to_the_games_of_the_release(store, name):
    digests = RUNS[name].digests
    _, planned, extended = digests
    folder = RunFolder.open(Store(store), name)
    assert resume_run(folder, PlayContext(0)).summary.digest_text == digests[planned]
    assert resume_run(folder, PlayContext(0), games=extended).summary.digest_text == digests[extended]
    assert RunFolder.open(Store(store), name).manifest.schedule.version == 1


def seatings_hash(kind, bots, players):
    """Of the first deals, and of some so late that a large field's passes have stopped growing."""
    stored = json.loads((UNFINISHED / "runs" / "pods" / "manifest.json").read_text())
    seating = {"balanced": [], "fixed": [seat % bots for seat in range(players)], "gauntlet": [bots // 2]}
    stored |= {
        "players": players,
        "bots": [stored["bots"][0] | {"name": f"b{number}"} for number in range(bots)],
        "labels": [f"b{number}" for number in range(bots)],
        "schedule": {"kind": kind, "version": 1, "seating": seating[kind], "lap": 700},
    }
    schedule, digest = schedule_of(Manifest.model_validate(stored)), hashlib.sha256()
    for start, stop in ((0, 3000), (2_000_000, 2_000_500)):
        found = schedule.seatings(start, stop)
        for column in (found.numbers, found.deals, found.bots):
            digest.update(column.astype("<i8").tobytes())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("kind", "bots", "players"), SEATINGS)
def test_every_bot_sits_where_the_release_seated_it(kind, bots, players):
    assert seatings_hash(kind, bots, players) == SEATINGS[kind, bots, players]
