"""Compiles the games and the built-in bots ahead of their first use. `make install` runs this."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from sim.engine.jit import code_cache
from sim.engine.loop import advance_kernel
from sim.engine.memory.telling import telling_kernel
from sim.engine.tallies.recount import recount_kernel
from sim.games import game_names, get_game
from sim.players.builtin import builtin_decision, builtins
from sim.replay import cache
from sim.stats.counting import kernels
from sim.workers.opening import usable_cores


def _compile(name: str) -> str | None:
    """Returns a warning if the code cannot be kept."""
    game = get_game(name)
    advance_kernel(game)
    recount_kernel(game)
    telling_kernel(game)
    for bot in builtins(game):
        if bot not in game.search_levels:  # those are seldom wanted
            builtin_decision(game, bot)
    kernels()
    cache.precompile(game)
    return code_cache.take_warning()


if __name__ == "__main__":
    print("Compiling the games and the built-in bots. The first time, this takes about a minute.", flush=True)
    processes = min(usable_cores(), len(game_names()))
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        for warning in set(filter(None, pool.map(_compile, game_names()))):
            print(warning, file=sys.stderr)
