"""Checks bots before they play: for faults, for speed, and for moves that do not repeat."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from sim.engine.game import Game
from sim.engine.options import GameOptions
from sim.errors import AleaError, Spelling, as_keyword, worded
from sim.games import get_game
from sim.players.limits import Limits
from sim.players.loaded import LoadedBot, labels_of
from sim.players.naming import find
from sim.store import Store
from sim.studies.check.compiling import CompilingTrial
from sim.studies.check.request import CheckRequest, Table
from sim.studies.check.result import Check, CheckFinding

OnTable = Callable[[str, int, int], None]  # the bot, tables done, tables in all
_PRINTED_KEPT = 2000
_SEVERITIES = ("failure", "warning", "note")


def run_check(
    request: CheckRequest,
    store: Store,
    on_table: OnTable,
    on_checked: Callable[[list[Check]], None] = lambda checks: None,
    spell: Spelling = as_keyword,
) -> list[Check]:
    """With a trial of `compiled=True`, for which `on_checked` does not have to wait."""
    with CompilingTrial(request.move_time) as trial:
        checks = check_bots(request, store, on_table, trial.start, spell)
        on_checked(checks)
        checks[0].if_compiled = trial.result(checks[0])
    return checks


def check_bots(
    request: CheckRequest,
    store: Store,
    on_table: OnTable | None = None,
    on_loaded: Callable[[list[LoadedBot]], None] = lambda loaded_bots: None,
    spell: Spelling = as_keyword,
) -> list[Check]:
    """A check for each bot that the names hold, and a failed one for each name that does not load.

    A callable is checked as it is in memory. `spell` words the options in a failure's message.
    """
    found = find(request.bot, request.game, store, in_memory=True)
    loaded_bots = {loaded_bot.bot: loaded_bot for each in found for loaded_bot in each.loaded_bots}
    on_loaded(list(loaded_bots.values()))
    checks = [
        check_bot(loaded_bot, Limits(request.move_time), on_table, label)
        for loaded_bot, label in zip(loaded_bots.values(), labels_of(list(loaded_bots)), strict=True)
    ]
    for each in found:
        if each.error:
            message = worded(each.error, spell)
            failure = CheckFinding(severity="failure", kind="load", message=message, traceback=each.traceback)
            checks.append(Check(name=each.name, findings=[failure]))
    return checks


def check_bot(
    loaded_bot: LoadedBot,
    limits: Limits,
    on_table: OnTable | None = None,
    label: str = "",
    contests: Sequence[Table] = (),
) -> Check:
    """The bot runs confined, even if it is built in."""
    from sim.studies.check.table import TableCheck  # after `find`, so that a refusal waits for no numba

    check = Check(name=label or loaded_bot.bot.name, bot=loaded_bot.bot)
    usual, *others = (Table(*each) for each in _tables(get_game(loaded_bot.bot.game)))
    tables = [usual, *contests, *others]  # a cause keeps the severity of the table that shows it first
    findings: dict[str, CheckFinding] = {}
    for done, setting in enumerate(tables):
        if on_table:
            on_table(check.name, done, len(tables))
        table = TableCheck(loaded_bot, setting, limits)
        check.tables.append(table.run(compare_with_plain="plain_too_slow" not in findings))
        check.printed = check.printed or _beginning(table.printed)
        for cause, finding in table.findings.items():
            if (known := findings.setdefault(cause, finding)) is not finding:
                known.count += finding.count
                known.tables += finding.tables
        if table.hit_a_limit and (left := len(tables) - done - 1):
            message = f"The bot hit a limit, so {left} of {len(tables)} tables were not checked."
            findings["stopped"] = CheckFinding(severity="note", kind="stopped", message=message)
            break
    check.findings = sorted(findings.values(), key=lambda finding: _SEVERITIES.index(finding.severity))
    return check


def _beginning(printed: str) -> str:
    return printed if len(printed) <= _PRINTED_KEPT else f"{printed[:_PRINTED_KEPT]}\n[and more]"


def _tables(game: Game) -> Iterator[tuple[int, GameOptions]]:
    """Every table size, the usual one first. Then that one with all rule options down, and all up."""
    for players in sorted(game.players, key=lambda players: players != game.default_players):
        yield players, game.options()
    for is_up in (False, True):
        values = {name: _unusual(field, is_up) for name, field in game.options.model_fields.items()}
        changed = {name: value for name, value in values.items() if value is not None}
        try:
            options = game.options.parse(changed)
            options.record(game.default_players)
        except AleaError:  # the game does not allow these together
            continue
        if options.changed():
            yield game.default_players, options


def _unusual(field: FieldInfo, is_up: bool) -> Any:
    if get_origin(field.annotation) is Literal:
        others = [choice for choice in get_args(field.annotation) if choice != field.default]
        return others[-1 if is_up else 0] if others else None
    if field.annotation is not int:
        return None
    value = max(2, 2 * field.default) if is_up else field.default // 2
    for bound in field.metadata:
        value = min(max(value, getattr(bound, "ge", value)), getattr(bound, "le", value))
    return value
