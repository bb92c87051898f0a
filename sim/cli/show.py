"""Reports, in the terminal."""

from collections.abc import Iterable
from typing import TypeVar

from sim.cli.output import print_json, print_table, say, warn
from sim.reports.blocks import Block, Report
from sim.reports.tables import Table

T = TypeVar("T")
_STYLES = {"plain": "", "headline": "bold", "failure": "red", "warning": "yellow", "note": "dim"}


def show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Table):
            print_table(*block.as_text())
        else:
            say(block.text, _STYLES[block.tone])


def show_result(report: Report[T], result: T, as_json: bool = False) -> None:
    if as_json:
        print_json(report.as_json(result))
    else:
        show(report.blocks(result))
    show_warnings(report.warnings(result))


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        warn(f"Warning: {warning}")
