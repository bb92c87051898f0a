"""What a sweep's changes do, in sentences."""

from collections.abc import Sequence
from dataclasses import replace

from sim.phrases import Verdict, counted, number
from sim.reports.sweep.measures import difference, quantity, unit, words_of
from sim.stats import paired
from sim.studies.sweep.request import PLAYERS
from sim.studies.sweep.results import Row, SweepResults, VariantResults

_SUBJECTS = {
    paired.EDGE: "The first seat's advantage",
    paired.ROUNDS: "The length of a game",
    paired.WINNING_SCORE: "The winner's score",
    paired.MARGIN: "The winning margin",
    paired.SHARED: "The share of games with several winners",
    paired.SEAT_WIN: "That seat's share of the wins",
    paired.BOT_WIN: "That bot's share of the wins",
}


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
        return Verdict(_nothing_clear(sweep), sample=sample)
    return Verdict(f"No variant clearly differs from {baseline.label}", sample=sample)


def by_table_size(sweep: SweepResults) -> list[Verdict]:
    """What the other things change at each size, if the sweep varies both."""
    found = []
    for size, rows in sweep.rows_by_table_size.items():
        said = _main_changes(sweep, rows, known=PLAYERS) or _no_clear_change(sweep, rows)
        headline = f"For {counted(size, 'player')}: {said.headline}"
        found.append(replace(said, headline=headline, sample=_sample([row.variant for row in rows])))
    return found


def _sample(some: Sequence[VariantResults]) -> str:
    deals = [variant.sums[paired.ROUNDS, 0].deals for variant in some]
    return f"{'at least ' if min(deals) < max(deals) else ''}{counted(min(deals), 'deal')} for each variant"


def _nothing_clear(sweep: SweepResults) -> str:
    asked_about = " or ".join(name for name in sweep.first.values if name != PLAYERS)
    return f"No change of {asked_about} has a clear effect"


def _main_changes(sweep: SweepResults, among: Sequence[Row], known: str = "") -> Verdict | None:
    """`known` is a thing whose value the reader has been told."""
    if not (rows := sweep.main_changes(among)):
        return None
    effects, details = map(list, zip(*(change_in_words(sweep, row) for row in rows), strict=True))
    steps = [step(row, known) for row in rows]
    headline = f"With {steps[0]}, {effects[0]}"
    if rows[1:]:
        headline += f" and {effects[1]}" if steps[0] == steps[1] else f". With {steps[1]}, {effects[1]}"
    edges = [row for row in among if row.measure.kind == paired.EDGE and row.difference]
    if edges and not any(map(sweep.is_clear, edges)):
        details.append("No variant clearly changes the first seat's advantage")
    return Verdict(headline, ". ".join(details))


def _no_clear_change(sweep: SweepResults, rows: Sequence[Row]) -> Verdict:
    """With the first seat's advantage where it moves most, so that the reader sees what could be hidden."""
    headline = _nothing_clear(sweep)
    if not (edges := [row for row in rows if row.measure.kind == paired.EDGE]):
        return Verdict(headline)
    largest = max(edges, key=lambda row: abs(difference(row).estimate.value))
    span = _span(sweep, largest, sweep.comparisons)
    return Verdict(headline, f"With {step(largest, PLAYERS)}, the first seat's advantage {span}")


def step(row: Row, known: str = "") -> str:
    own, other = row.variant.values, row.against.values
    changes = [f"{name}={own[name]} instead of {other[name]}" for name in row.changed]
    held = [f"{name}={value}" for name, value in own.items() if name not in (*row.changed, known)]
    if not changes:
        return row.variant.label
    return " and ".join(changes) + (f" (at {' and '.join(held)})" if held else "")


def _digest(variant: VariantResults) -> str | None:
    return variant.results.summary.digest_text if variant.results else None


def change_in_words(sweep: SweepResults, row: Row) -> tuple[str, str]:
    """What changes, and by how much. It was picked from many, so its interval allows for them all."""
    if not row.is_about_evenness:
        _, rises, falls = words_of(row.measure)
        return rises if row.estimate.value > row.before else falls, figures(sweep, row, sweep.comparisons)
    before, after, change = 100 * row.before, 100 * row.estimate.value, difference(row, sweep.comparisons)
    effect, way = ("more", "shrinks") if abs(after) < abs(before) else ("less", "grows")
    edge = f"{'advantage' if after > 0 else 'shortfall'} {way} from {abs(before):.1f} to {abs(after):.1f}"
    by = number(change.estimate.size(), change.digits)
    return (
        f"the seats are {effect} even",
        f"The first seat's {edge} {unit(sweep, row.measure)}, a change of {by}",
    )


def figures(sweep: SweepResults, row: Row, comparisons: int) -> str:
    """Before and after."""
    return f"{_SUBJECTS[row.measure.kind]} {_span(sweep, row, comparisons)}"


def _span(sweep: SweepResults, row: Row, comparisons: int) -> str:
    change, mark = difference(row, comparisons), "%" if row.measure.kind in paired.SHARES else ""
    after = quantity(row.measure, row.estimate).estimate.value
    ends = (
        f"from {after - change.estimate.value:z.{change.digits}f}{mark} to {after:z.{change.digits}f}{mark}"
    )
    return f"goes {ends}, a change of {replace(change, unit=f' {unit(sweep, row.measure)}')}"
