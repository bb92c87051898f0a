"""A check's result in words, and as JSON."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sim.errors import BotLoadError
from sim.phrases import counted
from sim.reports.blocks import Block, Line
from sim.reports.tables import Table
from sim.studies.check.result import Check, CheckFinding, IfCompiled

_PRINTED_LINES, _WIDEST = 10, 300
_WITHOUT_GAIN = {
    "refused": "It would not compile. To see what to change, add compiled=True to @bot and check again.",
    "differs": "Compiled, it would make other moves. To see one, add compiled=True to @bot and check again.",
    "unfinished": "The check had no time to try it compiled. To try that, add compiled=True to @bot.",
}


def as_json(checks: Sequence[Check]) -> dict[str, Any]:
    return {
        "passed": all(check.passed for check in checks),
        "bots": [check.model_dump(mode="json") for check in checks],
    }


def blocks(checks: Sequence[Check]) -> list[Block]:
    return [*about_checks(checks), *about_compiling(checks[0].if_compiled)]


def warnings(checks: Sequence[Check]) -> list[str]:
    """None: what a check warns of is among its findings."""
    return []


def load_error(checks: Sequence[Check]) -> BotLoadError | None:
    """About the bots that could not be checked, because they do not load."""
    failures = [check.findings[0] for check in checks if not check.bot]
    lines = [f"{each.message}\n{textwrap.indent(each.traceback, '  ')}".rstrip() for each in failures]
    if len(lines) > 1:
        lines.insert(0, f"{len(lines)} bots do not load:")
    return BotLoadError("\n".join(lines)) if lines else None


def about_checks(checks: Sequence[Check]) -> Iterator[Block]:
    if len(checks) == 1:
        yield from about_check(checks[0])
        return
    for check in checks:
        if check.bot:
            yield from about_check(check, with_tables=False)
            yield Line()
    failed = [check.name for check in checks if not check.passed]
    outcome = f"{len(checks) - len(failed)} of {len(checks)} bots passed."
    yield Line(f"{outcome} Failed: {', '.join(failed)}." if failed else outcome, "headline")


def about_check(check: Check, with_tables: bool = True) -> Iterator[Block]:
    if not check.bot:
        return
    decisions = sum(table.decisions for table in check.tables)
    games = sum(table.games for table in check.tables)
    outcome = f"failed in {counted(len(check.failures), 'way')}" if check.failures else "passed"
    what = f"{check.bot.game}, {check.bot.form}, version {check.bot.short_version}"
    yield Line(f"{check.name} {outcome} ({what}): {decisions:,} decisions, {games:,} games.", "headline")
    if with_tables:
        yield from (Line(), table_of(check, _duration), Line())
    if means := [table.seconds_a_decision for table in check.tables if table.seconds_a_decision]:
        spread = " to ".join(dict.fromkeys([_duration(min(means)), _duration(max(means))]))
        yield Line(f"A decision takes {spread} on average, depending on the table.")
    kinds = {finding.kind for finding in check.findings}
    asked_again = sum(table.asked_again for table in check.tables)
    if asked_again and "unsteady" not in kinds:
        yield Line(f"The same view gave the same move in a new process ({asked_again:,} decisions).")
    compared = sum(table.compared_with_plain for table in check.tables)
    if compared and "compiled_differs" not in kinds:
        yield Line(f"It makes the same moves with and without compiling ({compared:,} decisions).")
    for finding in check.findings:
        yield Line(f"\n{finding.severity.capitalize()}: {finding.message}", finding.severity)
        yield from (_indented(text) for text in _details(finding) if text)
    if printed := check.printed.splitlines():
        shown = [line[:_WIDEST] for line in printed[:_PRINTED_LINES]]
        if len(printed) > _PRINTED_LINES:
            shown.append("...")
        yield from (Line("\nIt printed:"), _indented("\n".join(shown)))


def table_of(check: Check, duration: Callable[[float], str]) -> Table:
    rows = [
        [
            f"{table.players}, unusual rules" if table.rules else table.name,
            f"{table.games:,}",
            f"{table.decisions:,}",
            f"{table.faults:,}" if table.faults else "",
            duration(table.seconds_a_decision) if table.seconds_a_decision else "",
        ]
        for table in check.tables
    ]
    return Table(["Table", ">Games", ">Decisions", ">Faults", ">Mean time"], rows)


def about_compiling(trial: IfCompiled | None) -> Iterator[Line]:
    if trial is None:
        return
    if not (trial.speed_up and trial.speed_up_low and trial.speed_up_high):
        yield Line(f"\n{_WITHOUT_GAIN[trial.outcome]}", "note")
        return
    gain, low, high = map(_rounded, (trial.speed_up, trial.speed_up_low, trial.speed_up_high))
    sample = f"{low} to {high}, from {trial.timings} timings of {trial.decisions_a_timing:,} decisions"
    if trial.speed_up_low > 1:
        suggestion = f"Add compiled=True to @bot, and it decides {gain} times as fast ({sample})."
        yield Line(f"\n{suggestion}", "headline")
    else:
        yield Line(f"\nIt would compile, but would not be clearly faster: {gain} times as fast ({sample}).")
    yield Line(f"Compiled, it made the same moves in all of {trial.compared:,} positions.")


def _details(finding: CheckFinding) -> Iterator[str]:
    yield finding.advice
    if not finding.position:
        return
    times = "Once" if finding.count == 1 else f"{finding.count:,} times"
    first, *others = finding.tables
    elsewhere = f" and at {counted(len(others), 'more table')}" if others else ""
    yield f"{times}, with {first}{elsewhere}."
    yield finding.traceback
    # The JSON has the whole of a long field, such as the pile.
    lines = f"Position: {finding.position}".splitlines()
    yield "\n".join(line if len(line) <= _WIDEST else f"{line[:_WIDEST]}..." for line in lines)
    yield "\n    ".join(["Legal moves:", *finding.legal])


def _indented(text: str) -> Line:
    return Line(textwrap.indent(text.rstrip(), "  "))


def _rounded(number: float) -> str:
    return f"{number:.1f}" if number < 10 else f"{number:,.0f}"


def _duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{_rounded(seconds * 1e6)} µs"
    return f"{_rounded(seconds * 1e3)} ms" if seconds < 1 else f"{_rounded(seconds)} s"
