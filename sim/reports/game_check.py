"""What `alea check-game` found, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from sim.phrases import assigned, counted, listed
from sim.reports.blocks import Block, Line
from sim.studies.game_check.checking import GameCheck


def _problem(check: GameCheck) -> str:
    if not check.where:
        return check.problem
    table = listed([counted(check.where.players, "player"), *assigned(check.where.options.changed())])
    return f"{check.problem}\nThis happened with {table}."


def blocks(check: GameCheck) -> Iterator[Block]:
    yield from (Line(f"ok      {part}") for part in check.passed)
    if check.failed:
        yield from (Line(f"FAILED  {check.failed}", "failure"), Line(), Line(_problem(check)))
        return
    fields = check.game.view._fields
    secret = [name for name, field in fields.items() if check.game.secrets.keys() & set(field.columns)]
    sample = f"{counted(check.games, 'game')}, under {check.tables} sets of rules and table sizes"
    yield from (Line(), Line(f"{check.game.title} passes ({sample}).", "headline"))
    yield Line(f"Only a bot's own seat sees: {listed(secret) or 'nothing'}.")
    yield Line(f"Every seat sees: {listed([name for name in fields if name not in (*secret, 'legal')])}.")
    yield Line("Alea cannot know your rule book, so check that these two lists are as you meant.", "note")


def warnings(check: GameCheck) -> list[str]:
    return []


def as_json(check: GameCheck) -> dict[str, Any]:
    return {
        "game": check.game.name,
        "ok": not check.failed,
        "games": check.games,
        "passed": check.passed,
        "failed": check.failed or None,
        "problem": _problem(check) or None,
    }
