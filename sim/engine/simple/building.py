"""Wraps a designer's three functions in what the engine expects of any game."""

import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any

from sim.engine.compilable import compilable, compiled_apart, compiled_as
from sim.engine.game import MOST_SEATS, Game, Record, wipe
from sim.engine.outcomes import best_seats
from sim.engine.simple import numbers
from sim.engine.simple.columns import Columns, Size
from sim.errors import AleaError

_MOST_MOVES = 63  # the bits of `legal`
Step = Callable[[Record], None]


def simple_game(
    *,
    players: range,
    moves: range,
    start: Callable[[Record, Record], None],
    is_legal: Callable[[Record, Record, int], bool],
    apply: Callable[[Record, Record, int], None],
    options: Mapping[str, Any] | None = None,
    public: Mapping[str, Size] | None = None,
    private: Mapping[str, Size] | None = None,
    hidden: Mapping[str, Size] | None = None,
    lower_wins: bool = False,
    most_moves: int = 2000,
    **more: Any,
) -> Game:
    """The `GAME` of a folder's game.py. `more` goes to `Game`, such as `title` or `version`."""
    _check_range("players", players, range(1, MOST_SEATS + 1))
    _check_range("moves", moves, range(_MOST_MOVES))
    columns, options = Columns(public or {}, private or {}, hidden or {}), options or {}
    columns.check(options)
    package = ".".join(apply.__module__.split(".")[:3])
    _make_compilable(package)
    name, (row, state) = package.rpartition(".")[2].replace("_", "-"), columns.dtypes(players[-1])
    usual: dict[str, Any] = {
        "title": name.replace("-", " ").title(),
        "version": 1,
        "default_players": players[len(players) // 2],
        "score_name": "points",
    }
    game: Game = Game(
        name=name,
        package=package,
        players=players,
        lower_wins=lower_wins,
        row_dtype=row,
        state_dtype=state,
        rules_dtype=numbers.rules_dtype(options),
        options_class=numbers.options_class(options, most_moves, lambda: game),
        secrets=columns.secrets,
        view=columns.view(options),
        **_rules(package, columns, moves, start, is_legal, apply, lower_wins),
        **usual | more,
    )
    return game


def _check_range(name: str, given: Any, allowed: range) -> None:
    is_plain = isinstance(given, range) and given and given.step == 1
    if not (is_plain and all(each in allowed for each in given)):
        raise AleaError(f"{name} cannot be {given!r}. Give a range within {allowed}.")


def _make_compilable(package: str) -> None:
    """Every function that the game's files define, so that the designer need not mark any."""
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{package}."):
            for function in filter(inspect.isfunction, vars(module).values()):
                if function.__module__ == name:
                    compiled_apart(function)


def _rules(
    package: str,
    columns: Columns,
    moves: range,
    own_start: Callable[..., None],
    is_legal: Callable[..., bool],
    own_apply: Callable[..., None],
    lower_wins: bool,
) -> dict[str, Any]:
    first, stop = moves.start, moves.stop
    show_own: Step = _nothing
    for own, of_all in columns.secrets.items():
        show_own = _showing(package, own, of_all, columns.private[of_all] == 1, show_own)

    def offer(state: Record, rules: Record) -> None:
        state.legal = 0
        if not state.over:
            show_own(state)
            for move in range(first, stop):
                if is_legal(state, rules, move):
                    state.legal |= 1 << move

    def start(state: Record, rules: Record, key: int) -> None:
        wipe(state)
        state.key, state.players, state.seats, state.round = key, rules.players, rules.seats, 1
        own_start(state, rules)
        offer(state, rules)

    def apply(state: Record, rules: Record, move: int) -> None:
        own_apply(state, rules, move + 0)
        offer(state, rules)

    def score(state: Record, seat: int) -> int:
        return state.scores[seat]

    def winners(state: Record, rules: Record) -> int:
        return best_seats(state.scores, (1 << state.seats) - 1, lower_wins)

    for function in (offer, start, apply, score, winners):
        function.__qualname__ = f"{package}.engine.{function.__name__}"  # see `machine_code.renamed`
        compilable(function)
    return {"start": start, "apply": apply, "score": score, "winners": winners}


@compilable
def _nothing(state: Record) -> None:
    return


def _showing(package: str, own: str, of_all: str, is_number: bool, earlier: Step) -> Step:
    """`earlier`, and then the mover's entry of one private column goes into the row."""

    def show_number(state: Record) -> None:
        earlier(state)
        state[own] = state[of_all][state.seat]

    def show_list(state: Record) -> None:
        earlier(state)
        for place in range(len(state[own])):
            state[own][place] = state[of_all][state.seat, place]

    def show(state: Record) -> None:
        earlier(state)
        entry = getattr(state, of_all)[state.seat]
        setattr(state, own, entry if is_number else list(entry))

    compiled = show_number if is_number else show_list
    compiled.__qualname__ = f"{package}.engine.show_{own}"
    return compiled_as(compiled)(show)
