"""A sweep's results in words, as tables, and as the object that `--json` prints."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sim.engine.game import HOUSE
from sim.estimate import Estimate
from sim.phrases import Quantity, Verdict, assigned, counted, listed, number, percent
from sim.reports import balance, run, run_overview
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.tables import Cell, Number, Table
from sim.stats import paired
from sim.stats.estimates import ESTIMATE
from sim.store.manifest import Note
from sim.studies.sweep.request import PLAYERS
from sim.studies.sweep.results import COMPLETE, Measure, Row, SweepResults, VariantResults
from sim.tournament.commands import command_for

# Each kind of measure: its title, and what to say when it rises and when it falls. `{}` is a seat or a bot.
_WORDS = {
    paired.EDGE: ("First seat's advantage", "the first seat does better", "the first seat does worse"),
    paired.ROUNDS: ("Game length", "games are longer", "games are shorter"),
    paired.WINNING_SCORE: ("Winner's score", "the winner scores more", "the winner scores less"),
    paired.MARGIN: ("Winning margin", "games are won by more", "games are closer"),
    paired.SHARED: ("Shared wins", "more wins are shared", "fewer wins are shared"),
    paired.SEAT_WIN: ("Wins of {}", "{} wins more often", "{} wins less often"),
    paired.BOT_WIN: ("Wins of {}", "the bot {} wins more often", "the bot {} wins less often"),
}
_SUBJECTS = {
    paired.EDGE: "The first seat's advantage",
    paired.ROUNDS: "The length of a game",
    paired.WINNING_SCORE: "The winner's score",
    paired.MARGIN: "The winning margin",
    paired.SHARED: "The share of games with several winners",
}
_MOST_BOTS = 6


def setting(sweep: SweepResults) -> str:
    """What the variants have in common."""
    manifest, varied = sweep.first.manifest, sweep.first.values
    table = [] if "players" in varied else [counted(manifest.players, "player")]
    rules = assigned({name: value for name, value in manifest.changed_rules.items() if name not in varied})
    return ", ".join([sweep.game.title, *table, *rules, counted(len(sweep.variants), "variant")])


def _words(measure: Measure) -> list[str]:
    seat, bot = measure.subject.get("seat"), measure.subject.get("bot")
    who = bot or ("the house" if seat == HOUSE else f"seat {seat}")
    return [words.format(who) for words in _WORDS[measure.kind]]


def title(measure: Measure) -> str:
    return _words(measure)[0]


def unit(sweep: SweepResults, measure: Measure) -> str:
    """Of a difference."""
    if measure.is_share:
        return "percentage points"
    return "rounds" if measure.kind == paired.ROUNDS else sweep.game.score_name


def quantity(measure: Measure, estimate: Estimate) -> Quantity:
    return percent(estimate, "") if measure.is_share else number(estimate, 2)


def difference(row: Row, comparisons: int = 1) -> Quantity:
    assert row.difference
    return replace(quantity(row.measure, row.difference.estimate(comparisons)), is_signed=True)


def variants(sweep: SweepResults, run_cell: Callable[[str], Cell] = str) -> Table:
    rows = [(each.label, run_cell(each.run_name), each.games_played, each.state) for each in sweep.variants]
    return Table(["Variant", "Run", ">Games", "State"], rows, "variants")


def measure_table(sweep: SweepResults, measure: Measure) -> Table:
    rows = [_cells(sweep, row) for row in sweep.rows if row.measure == measure]
    return Table(["Variant", f">{heading(sweep, measure)}", *_comparison(sweep)], rows, "measure")


def differences(sweep: SweepResults, rows: Sequence[Row]) -> Table:
    cells = [[heading(sweep, row.measure), *_cells(sweep, row)] for row in rows]
    return Table(["Measure", "Variant", ">Value", *_comparison(sweep)], cells, "changes")


def _comparison(sweep: SweepResults) -> list[str]:
    return [*["Against"] * sweep.is_grid, ">Difference", "Clear", ">Narrowed", ">Deals"]


def _put_back(row: Row) -> str:
    """What the other variant has instead."""
    changes = [f"{name}={row.against.values[name]}" for name in row.changed]
    return (", ".join(changes) or row.against.label) if row.difference else ""


def centre(sweep: SweepResults, measure: Measure) -> tuple[float, str]:
    """The figure that a map of the variants leaves without colour, and its name."""
    if measure.kind == paired.EDGE:
        return 0, "an even share"
    rows = [row for row in sweep.rows if row.measure == measure]
    usual = next((row for row in rows if row.variant is sweep.baseline), rows[0])
    return quantity(measure, usual.estimate).estimate.value, f"the figure for {usual.variant.label}"


def heading(sweep: SweepResults, measure: Measure) -> str:
    return f"{title(measure)}, {'%' if measure.is_share else unit(sweep, measure)}"


def _cells(sweep: SweepResults, row: Row) -> list[Cell]:
    narrowing = row.difference and row.difference.narrowing
    return [
        row.variant.label,
        quantity(row.measure, row.estimate),
        *([_put_back(row)] if sweep.is_grid else []),
        difference(row) if row.difference else "",
        ("yes" if sweep.is_clear(row) else "no") if row.is_tested else "",
        Number(narrowing, 1) if narrowing else "",
        row.estimate.deals,
    ]


def legend(sweep: SweepResults, has_narrowing: bool = True) -> list[str]:
    source = (
        "Each difference comes from one change: the other variant has the value under Against, and is "
        "otherwise the same."
        if sweep.is_grid
        else f"Each difference is from {sweep.baseline.label}."
    )
    return [
        f"{source} Between two percentages, it is in percentage points.",
        f"Among {counted(sweep.comparisons, 'comparison')}, a few would pass their ± by chance. So a "
        "difference is clear only with more proof than that, and the verdict gives it a wider ±.",
        *["The variants met the same luck. Narrowed says how many times smaller that made the ±."]
        * has_narrowing,
        "The first seat's advantage is how much more it wins than an even share among the players.",
    ]


def verdict(sweep: SweepResults) -> Verdict:
    """The largest clear change, and what becomes of the first seat's advantage."""
    baseline = sweep.baseline
    compared = [variant for variant in sweep.variants if variant.sums and variant is not baseline]
    if not (compared and baseline.sums):
        games = sum(variant.manifest.games for variant in sweep.variants)
        played = f"{sweep.games_played:,} of {games:,} games are played"
        return Verdict("No variants have been compared yet", sample=played)
    sample = _sample([baseline, *compared])
    if len(compared) + 1 < len(sweep.variants):
        sample = f"{len(compared) + 1} of {len(sweep.variants)} variants so far; {sample}"
    if all(_digest(variant) == _digest(baseline) for variant in compared):
        who = compared[0].label if len(compared) == 1 else "every variant"
        headline = f"With {who}, every game ended as with {baseline.label}"
        return Verdict(headline, "More games might still show a rare difference", sample)
    sample = f"{sample}, {counted(sweep.comparisons, 'comparison')}"
    if said := _main_changes(sweep, sweep.asked_rows or sweep.rows):
        return replace(said, sample=sample)
    if sweep.is_grid:
        return Verdict(f"No change of {_asked_about(sweep)} has a clear effect", sample=sample)
    return Verdict(f"No variant clearly differs from {baseline.label}", sample=sample)


def by_table_size(sweep: SweepResults) -> list[Verdict]:
    """What the other things change at each size, if the sweep varies both."""
    if not sweep.is_grid or PLAYERS not in sweep.first.values:
        return []
    found = []
    for size in sorted({row.variant.manifest.players for row in sweep.asked_rows}):
        rows = [row for row in sweep.asked_rows if row.variant.manifest.players == size]
        said = _main_changes(sweep, rows, known=PLAYERS) or _no_clear_change(sweep, rows)
        headline = f"For {counted(size, 'player')}: {said.headline}"
        found.append(replace(said, headline=headline, sample=_sample([row.variant for row in rows])))
    return found


def _sample(some: Sequence[VariantResults]) -> str:
    deals = [variant.sums[paired.ROUNDS, 0].deals for variant in some]
    return f"{'at least ' if min(deals) < max(deals) else ''}{counted(min(deals), 'deal')} for each variant"


def _asked_about(sweep: SweepResults) -> str:
    return " or ".join(name for name in sweep.first.values if name != PLAYERS)


def _main_changes(sweep: SweepResults, among: Sequence[Row], known: str = "") -> Verdict | None:
    """`known` is a thing whose value the reader has been told."""
    if not (rows := sweep.main_changes(among)):
        return None
    effects, details = map(list, zip(*(_change(sweep, row) for row in rows), strict=True))
    steps = [_step(row, known) for row in rows]
    headline = f"With {steps[0]}, {effects[0]}"
    if rows[1:]:
        headline += f" and {effects[1]}" if steps[0] == steps[1] else f". With {steps[1]}, {effects[1]}"
    has_edges = any(row.measure.kind == paired.EDGE and row.difference for row in among)
    if has_edges and rows[-1].measure.kind != paired.EDGE:
        details.append("No variant clearly changes the first seat's advantage")
    return Verdict(headline, ". ".join(details))


def _no_clear_change(sweep: SweepResults, rows: Sequence[Row]) -> Verdict:
    """With the first seat's advantage where it moves most, so that the reader sees what could be hidden."""
    headline = f"No change of {_asked_about(sweep)} has a clear effect"
    if not (edges := [row for row in rows if row.measure.kind == paired.EDGE]):
        return Verdict(headline)
    largest = max(edges, key=lambda row: abs(difference(row).estimate.value))
    span = _span(sweep, largest)
    return Verdict(headline, f"With {_step(largest, PLAYERS)}, the first seat's advantage {span}")


def _step(row: Row, known: str) -> str:
    own, other = row.variant.values, row.against.values
    changes = [f"{name}={own[name]} instead of {other[name]}" for name in row.changed]
    held = [f"{name}={value}" for name, value in own.items() if name not in (*row.changed, known)]
    if not changes:
        return row.variant.label
    return " and ".join(changes) + (f" (at {' and '.join(held)})" if held else "")


def _digest(variant: VariantResults) -> str | None:
    return variant.results.summary.digest_text if variant.results else None


def _change(sweep: SweepResults, row: Row) -> tuple[str, str]:
    """What changes, and by how much. It was picked from many, so its interval allows for them all."""
    measure, change = row.measure, difference(row, sweep.comparisons)
    after = quantity(measure, row.estimate).estimate.value
    before = after - change.estimate.value
    _, rises, falls = _words(measure)
    effect, units = rises if after > before else falls, unit(sweep, measure)
    if measure.kind == paired.EDGE and before * after > 0:
        effect, way = ("more", "shrinks") if abs(after) < abs(before) else ("less", "grows")
        edge = f"{'advantage' if after > 0 else 'shortfall'} {way} from {abs(before):.1f} to {abs(after):.1f}"
        by = number(change.estimate.size(), change.digits)
        return f"the seats are {effect} even", f"The first seat's {edge} {units}, a change of {by}"
    what = "Its share of the wins" if measure.subject else _SUBJECTS[measure.kind]
    return effect, f"{what} {_span(sweep, row)}"


def _span(sweep: SweepResults, row: Row) -> str:
    change, mark = difference(row, sweep.comparisons), "%" if row.measure.kind in paired.SHARES else ""
    after = quantity(row.measure, row.estimate).estimate.value
    ends = (
        f"from {after - change.estimate.value:z.{change.digits}f}{mark} to {after:z.{change.digits}f}{mark}"
    )
    return f"goes {ends}, a change of {replace(change, unit=f' {unit(sweep, row.measure)}')}"


def weak_play(sweep: SweepResults) -> str:
    """A sweep of a bot's parameter asks about that bot, not about the game."""
    is_about_rules = set(sweep.first.values) <= {PLAYERS, *sweep.game.options.rule_fields()}
    return balance.weak_play(sweep.first.manifest) if is_about_rules else ""


def progress_warning(sweep: SweepResults) -> str:
    done = sum(variant.state == COMPLETE for variant in sweep.variants)
    return f"Only {done} of {len(sweep.variants)} variants are played and compared."


def warnings(sweep: SweepResults, with_progress: bool = True) -> list[str]:
    found = []
    if with_progress and sweep.state != COMPLETE:
        way_on = f"If no command is playing the sweep, go on with: {command_for('resume', sweep.folder)}"
        found.append(f"{progress_warning(sweep)} {way_on}")
    for variant in sweep.variants:
        results = variant.results
        if results and results.is_complete:
            own = run.warnings(results)
        else:
            damaged = results.stored_shards.damaged if results else []
            own = [f"Shard {shard} of {variant.run_name} is damaged or missing." for shard in damaged[:3]]
        found += [f"With {variant.label}: {warning}" for warning in [variant.problem, *own] if warning]
    return found


def notes(sweep: SweepResults) -> list[Note]:
    """What pairing did, and what holds for the variants' runs."""
    found = []
    if narrowing := sweep.narrowing(at_same_size=True):
        found.append(f"Variants with the same number of players met the same luck. {_gain(*narrowing)}")
    if narrowing := sweep.narrowing(at_same_size=False):
        found.append(
            f"Variants with different numbers of players share only part of their luck. {_gain(*narrowing)} "
            "The number of players alone changes how often a seat or a bot wins, so that is not marked."
        )
    told = [Note(text=text) for text in found]
    for note in dict.fromkeys(note for variant in sweep.variants for note in variant.manifest.notes):
        holders = [variant for variant in sweep.variants if note in variant.manifest.notes]
        if len(holders) < len(sweep.variants):
            note = Note(text=f"With {_common(sweep, holders)}: {note.text}", audience=note.audience)
        told.append(note)
    return told


def _common(sweep: SweepResults, some: list[VariantResults]) -> str:
    """The values that set these variants apart from the others."""
    for name in sweep.first.values:
        values = dict.fromkeys(variant.values[name] for variant in some)
        if sum(variant.values[name] in values for variant in sweep.variants) == len(some):
            return f"{name}={' or '.join(map(str, values))}"
    return listed([variant.label for variant in some], 2)


def _gain(typical: float, best: float) -> str:
    if best < 1.05:
        return "That did not make the differences more precise."
    usual = "usually no wider, and" if typical < 1.05 else f"usually {typical:.1f} and"
    return f"Without that, the ranges would be {usual} at most {best:.1f} times as wide."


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
    yield from (Line(str(said)) for said in by_table_size(sweep))
    yield Line(str(verdict(sweep)), "headline")  # last, since the tables are long


def _narrow(table: Table) -> Table:
    """A measure gets a line of its own, and the last columns none, so that 80 columns are enough."""
    lines, headings = list[list[Cell]](), table.headings[2:6]
    for measure, own in itertools.groupby(table.rows, lambda row: row[0]):
        lines.append([measure, "", "", "", ""])
        lines += [[f"  {variant}", *cells[:4]] for _, variant, *cells in own]
    return Table(["Measure and variant", *headings], lines)


def as_json(sweep: SweepResults) -> dict[str, Any]:
    measures: dict[str, list[dict[str, Any]]] = {variant.run_name: [] for variant in sweep.variants}
    comparisons = sum(row.is_tested for row in sweep.rows_against_baseline)
    for row in sweep.rows_against_baseline:
        measures[row.variant.run_name].append(_row_json(row, comparisons))
    return {
        "sweep": sweep.name,
        "game": sweep.game.name,
        "seed": sweep.first.manifest.seed,
        "games": sweep.games_played,
        "complete": sweep.state == COMPLETE,
        "comparisons": comparisons,
        "baseline": sweep.baseline.label,
        "verdict": str(verdict(sweep)),
        "by_table_size": list(map(str, by_table_size(sweep))),
        "effects": [_effect_json(sweep, row) for row in sweep.rows if row.difference],
        "warnings": warnings(sweep),
        "notes": [note.text for note in notes(sweep)],
        "variants": [
            {
                **_report_json(variant),
                "label": variant.label,
                "varied": variant.values,
                "state": variant.state,
                "measures": measures[variant.run_name],
            }
            for variant in sweep.variants
        ],
    }


def _report_json(variant: VariantResults) -> dict[str, Any]:
    if variant.results:
        return run_overview.as_json(variant.results)
    planned = variant.manifest.model_dump(include={"game", "players", "rules", "seed"})
    return {"run": variant.run_name, **planned, "games": 0, "complete": False, "bots": [], "seats": []}


def _effect_json(sweep: SweepResults, row: Row) -> dict[str, Any]:
    pair = {"variant": row.variant.label, "against": row.against.label}
    return {**pair, "changed": next(iter(row.changed), None), **_row_json(row, sweep.comparisons)}


def _row_json(row: Row, comparisons: int) -> dict[str, Any]:
    change = row.difference.estimate() if row.difference else [None] * 3
    return {
        "measure": row.measure.kind,
        **row.measure.subject,
        **dict(zip(ESTIMATE, row.estimate, strict=True)),
        **dict(zip(("difference", "difference_low", "difference_high"), change, strict=False)),
        "narrowing": row.difference and row.difference.narrowing,
        "clear": row.stands_out(comparisons) if row.is_tested else None,
    }
