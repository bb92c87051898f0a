"""A check's findings, in the terminal."""

import textwrap

from sim.cli.output import print_table, say
from sim.studies.check.result import Check, CheckFinding, IfCompiled

_STYLES = {"failure": "red", "warning": "yellow", "note": "dim"}
_PRINTED_LINES, _WIDEST = 10, 300
_WITHOUT_GAIN = {
    "refused": "It would not compile. To see what to change, add compiled=True to @bot and check again.",
    "differs": "Compiled, it would make other moves. To see one, add compiled=True to @bot and check again.",
    "unfinished": "The check had no time to try it compiled. To try that, add compiled=True to @bot.",
}


def show_checks(checks: list[Check]) -> None:
    for each in checks:
        if each.bot:
            show_check(each, with_tables=len(checks) == 1)
            if len(checks) > 1:
                say()
    if len(checks) > 1:
        failed = [each.name for each in checks if not each.passed]
        outcome = f"{len(checks) - len(failed)} of {len(checks)} bots passed."
        say(f"{outcome} Failed: {', '.join(failed)}." if failed else outcome, "bold")


def show_if_compiled(trial: IfCompiled) -> None:
    if not (trial.speed_up and trial.speed_up_low and trial.speed_up_high):
        say(f"\n{_WITHOUT_GAIN[trial.outcome]}", "dim")
        return
    gain, low, high = (
        f"{times:,.{int(times < 10)}f}" for times in (trial.speed_up, trial.speed_up_low, trial.speed_up_high)
    )
    sample = f"{low} to {high}, from {trial.timings} timings of {trial.decisions_a_timing:,} decisions"
    if trial.speed_up_low > 1:
        say(f"\nAdd compiled=True to @bot, and it decides {gain} times as fast ({sample}).", "bold")
    else:
        say(f"\nIt would compile, but gain no clear speed: {gain} times as fast ({sample}).")
    say(f"Compiled, it made the same moves in all of {trial.compared:,} positions.")


def show_check(check: Check, with_tables: bool = True) -> None:
    assert check.bot
    decisions = sum(table.decisions for table in check.tables)
    games = sum(table.games for table in check.tables)
    failures = len(check.failures)
    outcome = f"failed in {failures} way{'s' * (failures > 1)}" if failures else "passed"
    what = f"{check.bot.game}, {check.bot.form}, version {check.bot.short_version}"
    say(f"{check.name} {outcome} ({what}): {decisions:,} decisions, {games:,} games.", "bold")
    if with_tables:
        _show_tables(check)
    if speed := _speed(check):
        say(speed)
    kinds = {finding.kind for finding in check.findings}
    if (again := sum(table.asked_again for table in check.tables)) and "unsteady" not in kinds:
        say(f"The same view gave the same move in a new process ({again:,} decisions).")
    if (
        plain := sum(table.compared_with_plain for table in check.tables)
    ) and "compiled_differs" not in kinds:
        say(f"Compiled, it agrees with its plain self ({plain:,} decisions).")
    for finding in check.findings:
        _show_finding(finding)
    if lines := check.printed.splitlines():
        say("\nIt printed:")
        _show_block(
            "\n".join(line[:_WIDEST] for line in lines[:_PRINTED_LINES])
            + "\n..." * (len(lines) > _PRINTED_LINES)
        )


def _show_tables(check: Check) -> None:
    say()
    print_table(
        ["Table", ">Games", ">Decisions", ">Faults", ">Mean time"],
        [
            [
                f"{table.players}, unusual rules" if table.rules else table.name,
                f"{table.games:,}",
                f"{table.decisions:,}",
                f"{table.faults:,}" if table.faults else "",
                _duration(table.seconds_a_decision) if table.seconds_a_decision else "",
            ]
            for table in check.tables
        ],
    )
    say()


def _speed(check: Check) -> str:
    means = [table.seconds_a_decision for table in check.tables if table.seconds_a_decision]
    if not means:
        return ""
    spread = " to ".join(dict.fromkeys([_duration(min(means)), _duration(max(means))]))
    return f"A decision takes {spread} on average, depending on the table."


def _duration(seconds: float) -> str:
    size, unit = (
        (seconds * 1e6, "µs") if seconds < 1e-3 else (seconds * 1e3, "ms") if seconds < 1 else (seconds, "s")
    )
    return f"{size:.{int(size < 10)}f} {unit}"


def _show_finding(finding: CheckFinding) -> None:
    say(f"\n{finding.severity.capitalize()}: {finding.message}", _STYLES[finding.severity])
    if finding.advice:
        _show_block(finding.advice)
    if not finding.position:
        return
    others = len(finding.tables) - 1
    times = "Once" if finding.count == 1 else f"{finding.count:,} times"
    _show_block(
        f"{times}, with {finding.tables[0]}"
        + f" and at {others} more table{'s' * (others > 1)}" * bool(others)
        + "."
    )
    _show_block(finding.traceback)
    # --json has the whole of a long field, such as the pile.
    lines = f"Position: {finding.position}".splitlines()
    _show_block("\n".join(line if len(line) <= _WIDEST else f"{line[:_WIDEST]}..." for line in lines))
    _show_block("\n    ".join(["Legal moves:", *finding.legal]))


def _show_block(text: str) -> None:
    if text:
        say(textwrap.indent(text.rstrip(), "  "))
