"""How often different bots, and disguised copies, make the same move.

`python -m tests.benchmarks.likeness [BOT_FILE...]` adds those bots to the built-in ones and the templates.
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

from sim.games import game_names, get_game
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtins
from sim.players.naming import resolve_one
from sim.service.contests import likeness, moves
from sim.store import Store
from sim.workers.local import Held

COPIED = {"chip-trick": "planner", "216": "tactician"}
NOISE = (0.0, 0.1, 0.2)


def source_of(file):
    bot, bundle, _ = resolve_one(file, None, Store(file.parent / "no store"))
    return BotFunction(bot.name, bot.game, bot.form, "", bot.version, bot.name), bundle


def noisy_copy(game, noise, folder):
    """Of a built-in: renamed, uncompiled, and with this share of random moves."""
    (text,) = builtins(game)[COPIED[game.name]].bundle.files.values()
    plain = text.decode().replace(f'@bot("{game.name}", compiled=True)\n', "")
    move = f"rng.choice(view.legal) if rng.random() < {noise} else {COPIED[game.name]}(view, rng)"
    (file := folder / "mine.py").write_text(
        f'{plain}\n@bot("{game.name}")\ndef mine(view, rng): return {move}\n'
    )
    return source_of(file)


def rows_for(game, players, extra, copies):
    started, options = time.monotonic(), game.options()
    table = Held((options.record(players), moves.questions_for(game, options, players, "benchmark")))
    sources = {f"{name} template" if kind == "template" else name: source
               for (kind, name), source in moves.references_of(game).items()}  # fmt: skip
    sources |= {bot.name: (bot, bundle) for bot, bundle in extra if bot.game == game.name}
    answers = {name: moves.usual_moves(*source, table, 0.001) for name, source in sources.items()}
    setting, seconds = f"{game.name}, {players} players", time.monotonic() - started

    def agreement(one, other):
        return likeness.agreements(one, other[None]).row(0, named=True)

    def row(what, found, target):
        shown = "{share:.1%} ({share_low:.1%} to {share_high:.1%}) of {positions:,}".format(**found)
        return (
            f"{setting}: {what}",
            shown + (", flagged" if found["share_low"] > likeness.ALIKE else ""),
            target,
        )

    pairs = {f"{a} and {b}": agreement(answers[a], answers[b]) for a, b in itertools.combinations(answers, 2)}
    flagged = [pair for pair, found in pairs.items() if found["share_low"] > likeness.ALIKE]
    yield f"{setting}: flagged", "; ".join(flagged), "only bots that follow the same rule"
    for pair in sorted(pairs.keys() - flagged, key=lambda pair: -pairs[pair]["share"])[:3]:
        yield row(pair, pairs[pair], "not flagged")
    for noise, copy in zip(NOISE, copies, strict=True):
        found = agreement(moves.usual_moves(*copy, table, 0.001), answers[COPIED[game.name]])
        yield row(f"a copy with {noise:.0%} random moves", found, "flagged" if noise <= 0.1 else "reported")
    yield f"{setting}: asking {len(sources)} bots", f"{seconds:.1f} s", "reported"


def measure(*files):
    extra, rows = [source_of(Path(file)) for file in files], []
    for game in map(get_game, game_names()):
        with tempfile.TemporaryDirectory() as folder:
            copies = [noisy_copy(game, noise, Path(folder)) for noise in NOISE]
        for players in (2, 3, 4):
            rows += rows_for(game, players, extra, copies)
    return rows


if __name__ == "__main__":
    for line in measure(*sys.argv[1:]):
        print(" | ".join(line))
