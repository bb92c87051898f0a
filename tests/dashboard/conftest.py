import shutil

import pytest
from filelock import FileLock

from sim.games import get_game
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.plan import default_field, plan_for
from sim.tournament.requests import PlayRequest
from sim.tournament.runner import PlayContext, start_run
from tests.dashboard.runs import GAMES, MARKUP, SECRET_PATH, SECRET_SOURCE
from tests.support.bot_files import LOWEST, write_bot
from tests.support.browser import Tab, dashboard_of, open_browser
from tests.support.plans import plan_run


def crowd_plan(name):
    """200 bots, whose names are markup, after so few games that some have not won."""
    game = get_game(name)
    field = default_field(game)
    copies = [(field[number % len(field)], {"author": str(number)}) for number in range(200)]
    bots = [each._replace(bot=each.bot.model_copy(update=author)) for each, author in copies]
    plan = plan_for(game, game.options(), bots, PlayRequest(game=name, games=1500, seed=1))
    labels = tuple(f"{MARKUP} {number}" for number in range(200))
    return plan._replace(manifest=plan.manifest.model_copy(update={"labels": labels}))


def write_shaky(folder, game):
    """Its description and its faults' messages are markup."""
    fault = f"raise ValueError({MARKUP!r}, {SECRET_PATH!r})  # {SECRET_SOURCE}"
    body = f"{MARKUP!r}\nif rng.random() < 0.002:\n    {fault}\n{LOWEST}"
    return write_bot(folder / game, "shaky", body, game=game)


def fill(store):
    def play(name, game="chip-trick", bots=None, games=3000, **options):
        plan = plan_run(game, bots, Store(store), games=games, seed=1, **options)
        return start_run(plan, Store(store), name, PlayContext(0, shard_games=games // 3 + 1)).folder

    RunFolder.create(Store(store), "empty", plan_run("chip-trick", None, Store(store)).manifest, {})
    for game in GAMES:
        crowd = start_run(crowd_plan(game), Store(store), f"crowd {game}", PlayContext(0)).folder
        longer = {"deals": 2 * crowd.manifest.deals, "games": 2 * crowd.manifest.games}
        crowd.replace_manifest(crowd.manifest.model_copy(update=longer))
        pair = play(
            f"pair {game}", game, [str(write_shaky(store / "drafts", game)), "random"], 300, players=2
        )
        pair.shard_path(pair.shards_on_disk()[-1]).write_bytes(b"not Parquet")
    play("one game", games=1, bots="random,random,random", fixed_seats=True)
    play("solo", "216", "hasty", players=1)
    play("dice", "216")
    shutil.copytree(play("spring").path, store / "runs" / "unreadable")
    (store / "runs" / "unreadable" / "manifest.json").write_text("{")


@pytest.fixture(scope="session")
def store(tmp_path_factory, worker_id):
    """Real runs, of which `spring` is the newest. A `pair` is damaged, and a `crowd` is half played.

    All of pytest's workers read the same folder, so no test may change it.
    """
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "a store"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            fill(folder)
    return folder


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        yield opened


@pytest.fixture(scope="module")
def url(store):
    def files():
        return {path: path.stat().st_mtime_ns for path in store.rglob("*") if path.name != "lock"}

    before = files()
    with dashboard_of(store) as (command, address):
        yield address
        assert "Traceback" not in command.stderr
    assert files() == before, "The dashboard wrote to the store."


@pytest.fixture(scope="module")
def tab(browser):
    return Tab(browser, viewport={"width": 1440, "height": 900})
