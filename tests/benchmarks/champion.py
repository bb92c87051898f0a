"""The strength and speed of `champion`, in the engine's own loop. Speed is in CPU time."""

import time

import numpy as np

from sim.engine.play import Fixtures, play_games
from sim.games import get_game
from sim.phrases import assigned
from sim.players.builtin import inline_policy
from training.matches import win_share

GAME = get_game("chip-trick")
SEED = "champion benchmark"
OPTIONS = [
    *({"limit": limit} for limit in range(15, 31) if limit != 21),
    *({"all_bust": "lowest"}, {"red_first": "winner"}, {"red_first": "nobody"}),
    *({"tiles_to_win": 1}, {"tiles_to_win": 6}),
    *({"over_limit": "halved", "limit": limit} for limit in (15, 18, 21, 23, 24, 25, 26, 27, 28, 30)),
]
AT_OTHER_TABLES = [{}, {"limit": 27}, {"over_limit": "halved"}]


def against(rival, players, deals, **options):
    policies = inline_policy(GAME, "champion"), inline_policy(GAME, rival)
    return str(win_share(*policies, GAME.options(**options).record(players), deals, SEED))


def games_a_second(players, games):
    numbers, policy = np.arange(games), inline_policy(GAME, "champion")
    fixtures = Fixtures(numbers, numbers, np.zeros((games, players)))
    started = time.process_time()
    play_games(GAME, GAME.options().record(players), SEED, fixtures, [policy])
    return games / (time.process_time() - started)


def measure():
    games_a_second(3, 1)  # compiles
    for players in (3, 2, 4):
        result = f"{games_a_second(players, 3000):,.0f} games/s"
        yield f"{players} `champion`, one core", result, "2,000" if players == 3 else ""
    for rival in ("careful", "planner"):
        yield f"against 2 `{rival}`", against(rival, 3, 2000), ""
    yield "against 2 `search`", against("search", 3, 800), "40%"
    for options in OPTIONS:
        deals = 1000 if options.get("tiles_to_win") == 1 else 200
        yield (
            f"against 2 `search`, {', '.join(assigned(options))}",
            against("search", 3, deals, **options),
            "40%",
        )
    for options in AT_OTHER_TABLES:
        rules = ", ".join(assigned(options)) or "default rules"
        yield f"against 1 `search` and the house, {rules}", against("search", 2, 400, **options), "above 50%"
        yield f"against 3 `search`, {rules}", against("search", 4, 120, **options), "above 25%"
