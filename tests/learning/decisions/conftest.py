import pytest

from sim.api.results import Run
from sim.store import Store
from sim.tournament.runner import PlayContext, start_run
from tests.cli.conftest import command  # noqa: F401
from tests.support.plans import plan_run


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    def play(game, bots, games, **options):
        store = Store(tmp_path_factory.mktemp("store"))
        plan = plan_run(game, bots, store, games=games, seed=3, **options)
        return Run(start_run(plan, store, "run", PlayContext(workers=0, shard_games=30)))

    return play


@pytest.fixture(scope="session")
def chips(played):
    return played("chip-trick", "careful,ducker,random,planner", 90)
