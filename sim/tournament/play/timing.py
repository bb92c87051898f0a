"""Times bots before they play, so that their first shards can be of the right size."""

from contextlib import closing

import numpy as np

from sim.engine.chance import words
from sim.engine.sample import sample_rows
from sim.players.examiner import Examiner, Questions
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.tournament.play.arena import Arena

_POSITIONS, _SECONDS = 1000, 0.1


def seconds_a_decision(arena: Arena, bots: list[int]) -> list[float]:
    """On positions from other deals, and in a process that plays no game."""
    rows = sample_rows(arena.game, arena.rules, arena.manifest.players, _POSITIONS)
    if not len(rows):
        return [0] * len(bots)
    questions = Questions(rows, words(np.arange(_POSITIONS, dtype=np.uint64), 1))
    hosted = {
        bot: _time_hosted(arena, bot, questions) for bot in bots if not arena.bot_functions[bot].builtin
    }
    return [hosted[bot] if bot in hosted else arena.seconds_a_decision(bot) for bot in bots]


def _time_hosted(arena: Arena, bot: int, questions: Questions) -> float:
    bot_function, lost = arena.bot_functions[bot], arena.pool.lost_processes
    lost_before = lost.get(bot_function, 0)
    lost[bot_function] = LOST_PROCESSES_TO_DISQUALIFY - 1  # one hang at most
    try:
        with closing(arena.pool.fresh(bot_function)) as host:
            examiner = Examiner(host, lambda *_: None)
            examiner.ask_in_budget(questions.at(slice(0, None, 2)), _SECONDS)
            if examiner.affordable(_SECONDS) >= _POSITIONS // 2:
                # So quick that those first, small calls say more about waking it than about its thinking.
                examiner.seconds, examiner.timed = 0.0, 0
                examiner.ask(questions.at(slice(1, None, 2)))
            return examiner.seconds_a_decision or arena.manifest.move_time
    finally:
        lost[bot_function] = lost_before
