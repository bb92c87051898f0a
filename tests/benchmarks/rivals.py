"""What Alea's speed is compared with: the C ceiling, and OpenSpiel on `oh_hell`."""

import json
import random
import subprocess
import time
from pathlib import Path

import pyspiel


def ceiling_games_a_second(folder, copies=1):
    source, program = Path(__file__).with_name("chip_trick_limit.c"), folder / "limit"
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
    running = [subprocess.Popen([program, "3000000"], stdout=subprocess.PIPE) for _ in range(copies)]
    return sum(json.loads(each.communicate()[0])["games_per_second"] for each in running)


class RandomInPython(pyspiel.Bot):
    def step(self, state):
        return random.choice(state.legal_actions())

    def restart_at(self, state):
        pass


def open_spiel_decisions_a_second(in_python):
    """Only `evaluate_bots` is timed. It asks a bot for forced moves too, and those count."""
    game, seconds, decisions = pyspiel.load_game("oh_hell"), 0.0, 0
    seats = range(game.num_players())
    bots = [RandomInPython() if in_python else pyspiel.make_uniform_random_bot(seat, seat) for seat in seats]
    while seconds < 3:
        states = [game.new_initial_state() for _ in range(500)]
        started = time.perf_counter()
        for seed, state in enumerate(states, decisions):
            pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - started
        decisions += sum(step.player >= 0 for state in states for step in state.full_history())
    return decisions / seconds
