"""The strength and speed of `expert`, in the engine's own loop. Speed is in CPU time."""

import time

import numpy as np

from sim.engine.play import Fixtures, play_games
from sim.games import get_game
from sim.players.builtin import inline_policy
from tests.games.dice216.positions import help_deck
from tests.games.tables import wins

GAME = get_game("216")
GAMES = 24_000


def play(rival, players, games, **options):
    """Each deal is played with `expert` in every seat. Returns its wins by deal, and the games a second."""
    numbers = np.arange(games)
    own = np.arange(players) == (numbers % players)[:, None]
    policies = [inline_policy(GAME, rival), inline_policy(GAME, "expert")]
    rules, fixtures = GAME.options(**options).record(players), Fixtures(numbers, numbers // players, own)
    started = time.process_time()
    played = play_games(GAME, rules, "expert benchmark", fixtures, policies).outcomes
    seconds = time.process_time() - started
    assert not played["fault"].any()
    shares = wins(played, GAME.seats(players))[:, :players][own]
    return shares.reshape(-1, players).mean(axis=1), games / seconds


def share(by_deal):
    margin = 1.96 * by_deal.std(ddof=1) / np.sqrt(len(by_deal))
    return f"{100 * by_deal.mean():.1f} ± {100 * margin:.1f}% of {len(by_deal):,} deals"


def measure():
    play("expert", 2, 2)  # compiles
    yield "against `hasty`", share(play("hasty", 2, GAMES)[0]), "68%"
    for players in (2, 4, 6):
        result = share(play("tactician", players, GAMES)[0])
        yield f"against {players - 1} `tactician`", result, f"above {100 / players:.1f}%"
    no_help = play("tactician", 2, GAMES, help_deck=help_deck())[0]
    yield "against 1 `tactician`, no help cards", share(no_help), "above 50.0%"
    yield "solo", share(play("expert", 1, 2 * GAMES)[0]), ""
    for players in (2, 4, 6):
        yield f"{players} `expert`, one core", f"{play('expert', players, 3000)[1]:,.0f} games/s", "2,000"
