"""A sweep as lines and tables."""

import itertools
from collections.abc import Iterator

from sim.phrases import counted
from sim.reports import run
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.sweep.remarks import notes, setting, weak_play
from sim.reports.sweep.retrials import second_opinions
from sim.reports.sweep.tables import differences, legend, variants
from sim.reports.sweep.verdicts import by_table_size, verdict
from sim.reports.tables import Cell, Table
from sim.studies.sweep.results import SweepResults
from sim.studies.sweep.retrials import games_to_try, retrials_of
from sim.tournament.commands import command_in

_MOST_BOTS = 6


def blocks(sweep: SweepResults) -> Iterator[Block]:
    yield Line(f"{sweep.name}: {setting(sweep)}, seed {sweep.first.manifest.seed}", "note")
    yield from (Line(), variants(sweep), Line())
    if sweep.comparisons:
        left_out = [measure for measure in sweep.measures if "bot" in measure.subject][_MOST_BOTS:]
        rows = [row for row in sweep.rows if row.measure not in left_out]
        yield from (_narrow(differences(sweep, rows)), Line())
        if left_out:
            yield Line(f"The JSON also has the wins of the other {counted(len(left_out), 'bot')}.", "note")
        yield from note_lines(
            [*legend(sweep, not sweep.is_grid), run.INTERVALS, *(note.text for note in notes(sweep)), ""]
        )
    if weak := weak_play(sweep):
        yield Line(weak, "warning")
    tried = retrials_of(sweep)
    yield from (Line(str(said)) for said in second_opinions(sweep, tried))
    if games := games_to_try(sweep, tried):
        words = "sweep", sweep.game.name, "--like", sweep.name, "--bots", tried.bot, "--games", games
        yield Line(f"To let it play: {command_in(sweep.folder.store, *words)}")
    if tried.each:
        yield Line()
    yield from (Line(str(said)) for said in by_table_size(sweep))
    yield Line(str(verdict(sweep)), "headline")  # last, since the tables are long


def _narrow(table: Table) -> Table:
    """A measure gets a line of its own, and the last columns none, so that 80 columns are enough."""
    lines, headings = list[list[Cell]](), table.headings[2:6]
    for measure, own in itertools.groupby(table.rows, lambda row: row[0]):
        lines.append([measure, "", "", "", ""])
        lines += [[f"  {variant}", *cells[:4]] for _, variant, *cells in own]
    return Table(["Measure and variant", *headings], lines)
