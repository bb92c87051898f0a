"""What must hold for every game. Each part raises an `AleaError` that says what is wrong."""

import json
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sim.engine.game import Game
from sim.engine.play import Fixtures, play_games
from sim.engine.position import Position, deal_key
from sim.engine.tallies.recount import recount_kernel
from sim.game_errors import told_by_line
from sim.players.builtin import builtin_decision, builtins, inline_policy
from sim.studies.game_check.plain_games import SEED, BrokenContractError, PlainGame

_VIEWS_A_GAME, _BATCH = 12, 8


def _positions(game: Game, played: PlainGame) -> Iterator[Position]:
    """Compiled, before each move and at the end."""
    position = Position.dealt(game, played.table.rules, deal_key(SEED, played.deal))
    for move in played.moves:
        yield position.copy()
        position.play(move)
    yield position


def _some_turns(game: Game, games: Sequence[PlainGame]) -> Iterator[Position]:
    for played in games:
        turns = [each for each in _positions(game, played) if each.legal and each["seat"] < each["players"]]
        yield from turns[:: 1 + len(turns) // _VIEWS_A_GAME]


def winners_fit_the_scores(game: Game, games: Sequence[PlainGame]) -> None:
    """A game may have other ways to win, so only a majority of worst scores counts as a mistake."""
    worst = max if game.lower_wins else min
    decided = [each for each in games if len(set(each.scores)) > 1]
    wrong = sum(all(each.scores[seat] == worst(each.scores) for seat in each.winners) for each in decided)
    if wrong > len(decided) / 2:
        which, fix = ("highest", "Remove") if game.lower_wins else ("lowest", "Give the game")
        raise BrokenContractError(
            f"In {wrong} of {len(decided)} games, the {which} score won. {fix} lower_wins=True."
        )


def compiled_rules_agree(game: Game, games: Sequence[PlainGame]) -> None:
    for played in games:
        for made, (position, state) in enumerate(zip(_positions(game, played), played.states, strict=True)):
            for name, plain in state.items():
                if (compiled := position[name]) != (plain := np.asarray(plain, object).tolist()):
                    raise BrokenContractError(
                        f"After {made} moves, state.{name} is {plain} in Python, but {compiled} once "
                        "compiled. It may be too large for its column, or not a whole number. Or the rules "
                        "use other luck than Alea's, such as the module `random`."
                    )
    recount_kernel(game)


def a_batch_ends_as_single_games(game: Game, games: Sequence[PlainGame]) -> None:
    """The engine plays one game after another in the same memory."""
    for table in {id(each.table): each.table for each in games}.values():
        numbers, most = np.arange(_BATCH), table.options.most_moves(table.players)
        fixtures, bots = Fixtures(numbers, numbers, np.zeros((_BATCH, table.players))), ["random"]
        policies, logged = [inline_policy(game, bot) for bot in bots], np.ones(_BATCH, bool)
        played = play_games(game, table.rules, SEED, fixtures, policies, logged=logged, most_moves=most)
        for deal, (outcome, log) in enumerate(zip(played.outcomes, played.logs, strict=True)):
            end = Position.dealt(game, table.rules, deal_key(SEED, deal))
            for move in log[: outcome["moves"]].tolist():
                if move in end.legal:
                    end.play(move)
            scores, winners = (
                outcome["score"][: end["seats"]].tolist(),
                sum(1 << seat for seat in end.winners),
            )
            if end.legal or (scores, outcome["winners"]) != (list(end.scores), winners):
                raise BrokenContractError(
                    "A game goes differently after another game than alone. `start` must set every hidden "
                    "column that the rules read, since those do not begin as zeros."
                )


def secrets_are_the_movers(game: Game, games: Sequence[PlainGame]) -> None:
    for position in _some_turns(game, games):
        own, expected = position.row(), position.row_of(position["seat"])
        for name, of_all in game.secrets.items():
            if not np.array_equal(own[name], expected[name]):
                raise BrokenContractError(
                    f"state.{name} is not the entry of the seat to move in state.{of_all}, so a bot may see "
                    "another's secret. Copy it whenever the turn passes."
                )


def views_are_plain(game: Game, games: Sequence[PlainGame]) -> None:
    for position in _some_turns(game, games):
        with told_by_line():
            view = position.view()
            fields = {name: getattr(view, name) for name in view._fields}
        if tuple(fields["legal"]) != position.legal:
            raise BrokenContractError("view.legal must list the legal moves, ascending.")
        for name, value in fields.items():
            try:
                hash(value), json.dumps(view.as_dict()[name])  # only what cannot change has a hash
            except TypeError:
                raise BrokenContractError(
                    f"view.{name} is {value!r}. A field may hold only numbers, text, None and tuples."
                ) from None


def words_tell_a_game(game: Game, games: Sequence[PlainGame]) -> None:
    words, played = game.module("words"), games[0]
    positions, names = list(_positions(game, played)), [f"seat {seat}" for seat in range(len(played.scores))]
    with told_by_line():
        for watcher in (None, 0):
            words.describe_start(positions[0], names, watcher)
            for before, move, after in zip(positions, played.moves, positions[1:], strict=False):
                words.describe_move(before.view(), move)
                words.describe_choice(before.view())
                words.describe_sequel(before, move, after, names, watcher)
        words.describe_end(positions[-1])


def built_in_bots_play(game: Game, games: Sequence[PlainGame]) -> None:
    turns = list(_some_turns(game, games[:: 1 + len(games) // _BATCH]))
    for name in builtins(game).keys() - set(game.search_levels):
        decision = builtin_decision(game, name)
        for key, position in enumerate(turns):
            try:
                move = decision.call(position.row(), 0, position.rules, key)
            except Exception as error:
                raise BrokenContractError(
                    f"The built-in bot {name} raised {error!r} at this view: {position.view()}"
                ) from None
            if move not in position.legal:
                raise BrokenContractError(
                    f"The built-in bot {name} made the move {move}, but only {position.legal} were legal."
                )


# Each relies on those before it: compiled code checks no index, so it runs only once Python has.
PARTS: dict[str, Callable[[Game, Sequence[PlainGame]], None]] = {
    "The winners fit the scores": winners_fit_the_scores,
    "The rules compile, and then play the same games": compiled_rules_agree,
    "A bot sees only its own seat's secrets": secrets_are_the_movers,
    "Every field of the view can be read": views_are_plain,
    "The built-in bots compile, and make legal moves": built_in_bots_play,
    "No game depends on the one before it": a_batch_ends_as_single_games,
    "A game can be told in words": words_tell_a_game,
}
