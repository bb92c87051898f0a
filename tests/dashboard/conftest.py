import shutil

import pytest

from sim.games import get_game
from sim.store.runs import RunFolder
from sim.tournament.plan import default_field, plan_for, plan_run
from sim.tournament.runner import Venue, start_run
from tests.dashboard.runs import MARKUP
from tests.support.browser import open_browser


def crowd_plan():
    """200 bots after so few games that some have not won, and one whose name is markup."""
    game = get_game("chip-trick")
    field = default_field(game)
    copies = [(field[number % len(field)], {"author": str(number)}) for number in range(200)]
    bots = [each._replace(bot=each.bot.model_copy(update=author)) for each, author in copies]
    plan = plan_for(game, game.options(), bots, games=1500, seed=1)
    labels = tuple(f"{MARKUP} {number}" for number in range(200))
    return plan._replace(manifest=plan.manifest.model_copy(update={"labels": labels}))


def fill(store):
    def play(name, game="chip-trick", bots=None, games=3000, **options):
        plan = plan_run(game, bots, store, games=games, seed=1, **options)
        return start_run(plan, store, name, Venue(0, shard_games=1000)).folder

    RunFolder.create(store, "empty", plan_run("chip-trick", None, store).manifest, {})
    start_run(crowd_plan(), store, "crowd", Venue(0))
    play("house", players=2)
    play("one game", games=1, bots="random,random,random", fixed_seats=True)
    play("solo", "216", "hasty", players=1)
    play("dice", "216")
    damaged = play("damaged")
    damaged.shard_path(damaged.shards_on_disk()[0]).write_bytes(b"not Parquet")
    shutil.copytree(play("spring").path, store / "runs" / "unreadable")
    (store / "runs" / "unreadable" / "manifest.json").write_text("{")


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """Real runs, of which `spring` is the newest."""
    folder = tmp_path_factory.mktemp("a store")
    fill(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        yield opened
