"""Takes a game through the contract, up to the first part that it breaks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sim.engine.game import Game
from sim.engine.rule_fields import rules_of
from sim.errors import AleaError, InvalidOptionError
from sim.studies.game_check.contract import PARTS
from sim.studies.game_check.plain_games import PlainGame, Table, play_plainly

_PLAYS = "Games between random players end, with a winner"
_GAMES_A_TABLE, _GAMES_BY_DEFAULT = 3, 20


class GameCheck(NamedTuple):
    game: Game
    games: int
    tables: int
    passed: tuple[str, ...]
    failed: str = ""  # the part
    problem: str = ""
    where: Table | None = None  # at which it showed, if that is known


def _extremes(game: Game) -> Iterator[dict[str, Any]]:
    """The default rules, and then each option alone at its ends, or with each of its choices."""
    yield {}
    for rule in rules_of(game).values():
        for value in dict.fromkeys((rule.least, rule.most, *rule.choices)):
            if value not in (None, rule.default):
                yield {rule.name: value}


def _tables(game: Game, variants: Sequence[Mapping[str, Any]]) -> Iterator[Table]:
    for variant in variants:
        for players in game.players:
            try:
                table = Table(players, game.options.parse(variant))
                table.options.record(players)
            except InvalidOptionError:  # a game may refuse what does not fit together
                if variant:
                    continue
                raise
            yield table


def check_game(game: Game, variants: Sequence[Mapping[str, Any]] | None = None) -> GameCheck:
    tables = list(_tables(game, variants or list(_extremes(game))))
    games, passed = list[PlainGame](), list[str]()
    for table in tables:
        for _ in range(_GAMES_A_TABLE if variants or table.options.changed() else _GAMES_BY_DEFAULT):
            try:
                games.append(play_plainly(game, table, deal=len(games)))
            except AleaError as error:
                return GameCheck(game, len(games), len(tables), (), _PLAYS, str(error), table)
    passed.append(_PLAYS)
    for name, part in PARTS.items():
        try:
            part(game, games)
        except AleaError as error:
            return GameCheck(game, len(games), len(tables), tuple(passed), name, str(error))
        passed.append(name)
    return GameCheck(game, len(games), len(tables), tuple(passed))
