"""A table for tests of hosts: real rows of 12 Chip Trick, and bots made from a few lines."""

import functools
import textwrap

import numpy as np
import pytest

from sim.engine.play import Fixtures, play_games
from sim.engine.sample import sample_rows
from sim.games import get_game
from sim.players.bot_function import LoadFailure
from sim.players.bundle import Bundle
from sim.players.confine import confinement_gap
from sim.players.discovery import discover
from sim.players.hosts.pool import HostPool
from sim.players.limits import Limits

GAME = get_game("chip-trick")
RULES = GAME.options().record(3)
KEYS = np.random.default_rng(1).integers(0, 2**64, 2048, np.uint64)
SEED = "918273645546372819"
GENEROUS = Limits(move_time=60, load_time=120)  # no sound bot reaches these, however slow the machine is
STRICT = Limits(move_time=0.05, load_time=120)  # for bots that either answer at once or never
BLOCK = "time.sleep(10**6)"
needs_confinement = pytest.mark.skipif(confinement_gap() is not None, reason=str(confinement_gap()))


@functools.cache
def rows():
    return sample_rows(GAME, RULES, 3, 2048)


def lowest_moves(count):
    return [view.legal[0] for view in GAME.views(rows()[:count], RULES)]


def source(body, top="", form="plain", name="mine"):
    """The imports are on line 1 and the body starts on line 4; `top` comes last, to keep it so."""
    option = "" if form == "plain" else f", {form}=True"
    return (
        "import os, sys, time, numpy as np; from sim import bot\n"
        f'@bot("chip-trick"{option})\n'
        f"def {name}(view, rng):\n"
        f"{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n{textwrap.dedent(top)}\n"
    )


def at_rows(guilty, action, top="", form="plain"):
    """A bot that plays its lowest chip, but on the `guilty` rows first does `action`, on line 5."""
    draws = tuple((int(KEYS[row]) >> 11) * 2.0**-53 for row in guilty)
    if form == "batch":
        condition, answer = f"np.isin(rng.random(), {draws}).any()", 'view["legal"].argmax(axis=1)'
    else:
        condition, answer = f"rng.random() in {draws}", "view.legal[0]"
    return source(f"if {condition}:\n    {action}\nreturn {answer}", top, form)


def bundle(text, **other_files):
    files = {f"{name}.py": textwrap.dedent(content).encode() for name, content in other_files.items()}
    entry = "bot.py" if files else "mine.py"
    return Bundle({entry: text.encode(), **files}, entry)


def ask(policy, count=40, first=0):
    """The moves and the faults for some of the rows."""
    policy.rows[:count], policy.keys[:count] = rows()[first : first + count], KEYS[first : first + count]
    faults = policy.decide(count)
    return policy.moves[:count].tolist(), faults


def play(policies, games=range(30)):
    numbers = np.array(games)
    seats = np.tile(np.arange(3) % len(policies), (len(numbers), 1))
    return play_games(GAME, RULES, SEED, Fixtures(numbers, numbers, seats), policies).outcomes


class Table:
    def __init__(self, limits=GENEROUS):
        self.limits, self.bundles = limits, {}
        self.pool = HostPool(
            GAME, RULES, limits, lambda bot_function: self.bundles[bot_function.content_hash]
        )

    def enter(self, files):
        files = bundle(files) if isinstance(files, str) else files
        (found,) = discover([files], self.limits)
        assert not isinstance(found, LoadFailure), found
        self.bundles[files.content_hash] = files
        return found[0]

    def host(self, files):
        return self.pool.policy(self.enter(files), 0)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pool.close()
