"""Goes once through what every host does, in the zygote.

Python fills caches and tunes its bytecode as code first runs. A host that did so would copy each page that it
changes, which is most of the cost of starting one.
"""

import importlib.util
import json
from pathlib import Path
from typing import Any

import numpy as np

from sim.declare import bot
from sim.engine.game import Game
from sim.players.hosts.exchange import private_arrays
from sim.players.inside.blame import Blame
from sim.players.inside.habits import GlobalGenerators
from sim.players.inside.runner import Listener, Runner

_REQUESTS, _ROWS = 20, 8


def rehearse(game: Game) -> None:
    here = Path(__file__)
    source = "".join(path.read_text("latin-1") for path in here.parent.rglob("*.py") if path == here)
    compile(importlib.util.decode_source(here.read_bytes()), here.name, "exec")
    json.loads(json.dumps({"game": game.name}).encode())

    @bot(game.name)
    def stand_in(view: Any, rng: Any) -> int:
        rng.random()
        return rng.choice(view.legal)

    arrays, rules = private_arrays(game.row_dtype), np.zeros(1, game.rules_dtype)
    arrays.rows["legal"][:_ROWS] = np.arange(_ROWS) + 3
    generators = GlobalGenerators(source, compiled=False)
    runner = Runner(stand_in, "plain", None, game, rules, arrays, Blame(here.parent), generators, Listener())
    for _ in range(_REQUESTS):
        runner.answer(range(_ROWS))
