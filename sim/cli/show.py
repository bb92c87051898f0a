"""A check's findings, in the terminal."""

from collections.abc import Iterable

from sim.cli.output import print_table, say
from sim.reports.check import Line, Table, about_check
from sim.studies.check.result import Check

_STYLES = {"plain": "", "headline": "bold", "failure": "red", "warning": "yellow", "note": "dim"}


def show(parts: Iterable[Line | Table]) -> None:
    for part in parts:
        if isinstance(part, Table):
            print_table(*part)
        else:
            say(part.text, _STYLES[part.tone])


def show_check(check: Check, with_tables: bool = True) -> None:
    show(about_check(check, with_tables))
