"""A check's result, for the bot's author."""

from dashboard import parts
from sim.for_pages.charts import duration
from sim.for_pages.common import counted
from sim.for_pages.results import check as report
from sim.for_pages.service import Check, CheckFinding


def show(check: Check) -> None:
    for finding in check.findings:
        _show_finding(finding)
    if check.printed:
        with parts.folded("What it printed"):
            parts.copyable(check.printed)
    if check.tables:
        with parts.folded(f"The check asked for {sum(each.decisions for each in check.tables):,} decisions"):
            parts.table(*report.table_of(check, duration), with_download=False)


def _show_finding(finding: CheckFinding) -> None:
    said = f"{finding.severity.capitalize()}: {finding.message} {finding.advice}".strip()
    (parts.note if finding.severity == "note" else parts.warning)(said)
    if finding.traceback:
        parts.copyable(finding.traceback.rstrip())
    if finding.position:
        times = "once" if finding.count == 1 else f"{finding.count:,} times"
        first, *others = finding.tables
        more = f" and at {counted(len(others), 'more table')}" if others else ""
        parts.caption(f"It happened {times}, with {first}{more}. Here is one such position:")
        parts.copyable("\n    ".join([f"{finding.position}\n\nLegal moves:", *finding.legal]))
