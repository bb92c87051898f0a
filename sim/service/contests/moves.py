"""Asks a final's entries, the built-in bots and the templates for their moves in the same positions."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Literal

import numpy as np

from sim.declare import Form
from sim.engine.chance import secret, words
from sim.engine.game import Game
from sim.engine.jit.decisions import decide_rows
from sim.engine.options import GameOptions
from sim.engine.play import Fixtures, play_games
from sim.engine.position import Position, deal_key
from sim.errors import Option, WorkersError
from sim.games import get_game
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtins, inline_policy
from sim.players.bundle import ENTRY, Bundle
from sim.players.examiner import NO_MOVE, Questions
from sim.players.hosts.pool import HostPool
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY, Limits
from sim.players.loaded import registered_bot
from sim.players.templates import template
from sim.service.contests.record import Contest
from sim.service.jobs.running import RunningJob
from sim.store.manifest import BotVersion
from sim.store.registry import Registration
from sim.workers.opening import Shared, WorkerLost, Workers

POSITIONS = 1000
_ASKINGS = 3  # of each position, with other random numbers each time
_CALL_SIZE, _MOST_ATTEMPTS = 150, 3

Reference = tuple[Literal["built-in", "template"], str]
Source = tuple[BotFunction, Bundle]


def moves_of(
    running: RunningJob, contest: Contest, bots: Mapping[str, BotVersion]
) -> tuple[dict[str, np.ndarray], dict[Reference, np.ndarray]]:
    """Those of the entries, by author, and those of the bots that anybody may start from."""
    game, workers = get_game(contest.game), running.context.workers
    assert not isinstance(workers, int | None)
    options, references = game.options.model_validate(contest.options), references_of(game)
    questions = questions_for(game, options, contest.players, f"{running.job.seed}/moves")
    sources = [
        (
            BotFunction(bot.label, bot.game, bot.form, "", bot.version, bot.name),
            registered_bot(Registration(bot=bot), running.settings.store).bundle,
        )
        for bot in bots.values()
    ]
    table = workers.share((options.record(contest.players), questions))
    moves = _ask_all(workers, [*sources, *references.values()], table, running.settings.mean_time)
    return dict(zip(bots, moves, strict=False)), dict(zip(references, moves[len(bots) :], strict=True))


def references_of(game: Game) -> dict[Reference, Source]:
    """Of two that play the same, the first is named. A search's levels would each have to be compiled."""

    def from_template(form: Form) -> Source:
        bundle = Bundle({ENTRY: template(game.name, form).encode()}, ENTRY)
        return BotFunction(form, game.name, form, "", bundle.content_hash, "my_bot"), bundle

    found: dict[Reference, Source] = {("template", "plain"): from_template("plain")}
    for name, each in builtins(game).items():
        if name not in game.search_levels:
            found["built-in", name] = each.bot_function, each.bundle
    if game.has_batch_views:
        found["template", "batch"] = from_template("batch")
    return found


def questions_for(game: Game, options: GameOptions, players: int, seed: str) -> Questions:
    """One decision from each of many games between the quick built-ins, so that they are independent."""
    rules, numbers = options.record(players), np.arange(POSITIONS)
    luck = np.random.default_rng(secret(seed, "positions"))
    policies = [inline_policy(game, name) for name, each in builtins(game).items() if each.is_quick]
    fixtures = Fixtures(numbers, numbers, luck.integers(len(policies), size=(POSITIONS, players)))
    logged, most_moves, rows = np.ones(POSITIONS, bool), options.most_moves(players), bytearray()
    played = play_games(game, rules, seed, fixtures, policies, logged=logged, most_moves=most_moves)
    for deal, count in enumerate(played.outcomes["moves"].tolist()):
        position, earliest = Position.dealt(game, rules, deal_key(seed, deal)), luck.integers(count)
        for number, move in enumerate(played.logs[deal, :count].tolist()):
            if number >= earliest and len(position.legal) > 1:
                rows += position.row().tobytes() * _ASKINGS
                break
            position.play(move)
    asked = np.frombuffer(rows, game.row_dtype)
    return Questions(asked, words(np.arange(len(asked), dtype=np.uint64), int(luck.integers(2**63))))


def _ask_all(
    workers: Workers, sources: list[Source], table: Shared[tuple[np.ndarray, Questions]], mean_time: float
) -> list[np.ndarray]:
    def ask(source: Source) -> Future[np.ndarray]:
        return workers.submit(usual_moves, *source, table, mean_time)

    def answer(source: Source, asked: Future[np.ndarray]) -> np.ndarray:
        for _ in range(_MOST_ATTEMPTS):
            try:
                return asked.result()
            except WorkerLost:
                asked = ask(source)
        died = f"{_MOST_ATTEMPTS} workers in a row died while the moves of {source[0].name} were compared."
        raise WorkersError(f"{died} They may have too little memory. Lower ", Option("workers"), ".")

    return list(map(answer, sources, [ask(source) for source in sources]))


def usual_moves(
    bot: BotFunction, bundle: Bundle, table: Shared[tuple[np.ndarray, Questions]], mean_time: float
) -> np.ndarray:
    """For each position the move that it made most often, else its first. So a little noise hides nothing.

    A position has `NO_MOVE` where the bot had a fault, or had used up its time.
    """
    game, (rules, questions) = get_game(bot.game), table.get()
    moves = np.full(len(questions.rows), NO_MOVE)
    if bot.builtin:
        rows, keys = questions.rows.copy(), questions.keys.copy()  # Ray's arrays are read-only
        decide_rows(inline_policy(game, bot.function).address, rows, rules.copy(), keys, moves)
    else:
        with HostPool(game, rules, Limits(), lambda _: bundle) as pool:
            pool.lost_processes[bot] = LOST_PROCESSES_TO_DISQUALIFY - 1  # one hang at most
            host = pool.fresh(bot)
            host.thinking_limit = mean_time * len(moves) + 1  # and a second to load weights
            for start in range(0, len(moves), _CALL_SIZE):
                call = questions.at(slice(start, start + _CALL_SIZE))
                count = len(call.rows)
                host.rows[:count], host.keys[:count] = call
                faults = host.decide(count)
                moves[start : start + count] = host.moves[:count]
                moves[[start + row for row in faults]] = NO_MOVE
    first, second, third = (moves[nth::_ASKINGS].astype(np.int8) for nth in range(_ASKINGS))
    return np.where(second == third, second, first)
