"""A sweep's results in sentences, and as the object that `--json` prints."""

import statistics
from typing import Any

from sim.reports import run
from sim.reports.run import counted, with_margin
from sim.stats import paired
from sim.stats.paired import Difference
from sim.studies.sweep.results import COMPLETE, Measure, Row, SweepResults, VariantResults, resume_command

NARROWED_MEANS = "Narrowed is how many times as wide the interval would be without the shared luck."
EDGE_MEANS = (
    "The first seat's edge is its share of the wins less an even share among the players. "
    "Differences of shares are in percentage points."
)
_SUBJECTS = {
    paired.EDGE: "the first seat's edge",
    paired.ROUNDS: "the length of a game",
    paired.WINNING_SCORE: "the winner's score",
    paired.MARGIN: "the winning margin",
    paired.SHARED: "the share of games with several winners",
}


def setting(sweep: SweepResults) -> str:
    """What the variants have in common."""
    manifest, varied = sweep.first.manifest, sweep.first.values
    table = [counted(manifest.players, "player")] * ("players" not in varied)
    rules = [f"{name}={value}" for name, value in manifest.changed_rules.items() if name not in varied]
    return ", ".join([sweep.game.title, *table, *rules, counted(len(sweep.variants), "variant")])


def heading(measure: Measure) -> str:
    return f"{measure.title}, {'%' if measure.is_share else measure.unit}"


def value_text(row: Row) -> str:
    estimate = row.estimate
    return with_margin(estimate["value"], estimate["low"], estimate["high"], *precision(row.measure))


def difference_text(row: Row) -> str:
    if row.difference is None:
        return ""
    text = with_margin(row.difference.value, *bounds(row.difference), *precision(row.measure))
    return "+" * (row.difference.value > 0) + text


def narrowing_text(row: Row) -> str:
    narrowing = row.difference and row.difference.narrowing
    return f"{narrowing:.1f}" if narrowing else ""


def bounds(difference: Difference, comparisons: int = 1) -> tuple[float | None, float | None]:
    margin = difference.margin(comparisons)
    return (None, None) if margin is None else (difference.value - margin, difference.value + margin)


def precision(measure: Measure) -> tuple[int, int]:
    """The digits and the scale for `with_margin`."""
    return 1 if measure.is_share else 2, measure.scale


def headlines(sweep: SweepResults) -> list[Row]:
    """The largest clear change, and the largest of the first seat's edge; as far as there are any."""

    def rank(row: Row) -> tuple[bool, float]:
        """Against the spread between deals, so that rounds, points and wins can be ranked together."""
        assert row.difference
        error = (row.difference.unpaired_error or 1) * row.difference.deals**0.5
        # The winner's score mostly echoes the target.
        return row.measure.key[0] == paired.WINNING_SCORE, -abs(row.difference.value) / error

    clear = sorted(filter(sweep.is_clear, sweep.rows), key=rank)
    edges = [row for row in clear if _is_edge(row)]
    others = [row for row in clear if not _is_edge(row) and not (edges and "seat" in row.measure.subject)]
    return [*others[:1], *edges[:1]]


def _is_edge(row: Row) -> bool:
    return row.measure.key[0] == paired.EDGE


def verdict(sweep: SweepResults) -> str:
    """One sentence: the largest clear change, and what becomes of the first seat's edge."""
    first, compared = sweep.first, [variant for variant in sweep.variants[1:] if variant.sums]
    if not compared:
        games = sum(variant.manifest.games for variant in sweep.variants)
        return f"No variants have been compared yet ({sweep.games_played:,} of {games:,} games are played)."
    deals = [variant.sums[paired.ROUNDS, 0].deals for variant in [first, *compared]]
    sample = f"{'at least ' * (min(deals) < max(deals))}{counted(min(deals), 'deal')} a variant"
    if len(compared) + 1 < len(sweep.variants):
        sample = f"{len(compared) + 1} of {len(sweep.variants)} variants so far; {sample}"
    who = compared[0].label if len(compared) == 1 else "every variant"
    if all(_digest(variant) == _digest(first) for variant in compared):
        return f"With {who}, every game ended as with {first.label}; a rare difference may remain ({sample})."
    sample, named = f"{sample}, allowing for {counted(sweep.comparisons, 'comparison')}", headlines(sweep)
    if not named:
        return f"No variant clearly differs from {first.label} ({sample})."
    clauses = [f"Changing {_step(first, named[0].variant)} {_change(sweep, named[0])}"]
    for row in named[1:]:
        own_step = f"changing {_step(first, row.variant)} " * (row.variant is not named[0].variant)
        clauses.append(own_step + _change(sweep, row))
    if not _is_edge(named[-1]) and any(_is_edge(row) and row.difference for row in sweep.rows):
        clauses.append("no variant clearly moves the first seat's edge")
    return f"{', and '.join(clauses)} ({sample})."


def _step(first: VariantResults, variant: VariantResults) -> str:
    changes = [
        f"{name} from {first.values[name]} to {value}"
        for name, value in variant.values.items()
        if value != first.values[name]
    ]
    return " and ".join(changes) or f"to {variant.label}"


def _digest(variant: VariantResults) -> str | None:
    return variant.results.summary.digest_text if variant.results else None


def _change(sweep: SweepResults, row: Row) -> str:
    """It was picked from many, so its interval is widened as if all had been shown."""
    assert row.difference
    measure, size = row.measure, row.difference._replace(value=abs(row.difference.value))
    subject = _SUBJECTS.get(measure.key[0]) or f"the w{measure.title[1:]}"
    amount = with_margin(size.value, *bounds(size, sweep.comparisons), *precision(measure))
    unit = "percentage points" if measure.is_share else measure.unit
    return f"{'raises' if row.difference.value > 0 else 'lowers'} {subject} by {amount} {unit}"


def warnings(sweep: SweepResults) -> list[str]:
    found = []
    for variant in sweep.variants:
        results = variant.results
        if results and results.is_complete:
            own = run.warnings(results)
        else:
            damaged = results.stored_shards.damaged if results else []
            own = [f"Shard {shard} of {variant.run_name} is damaged or missing." for shard in damaged[:3]]
        found += [f"With {variant.label}: {warning}" for warning in [variant.problem, *own] if warning]
    if sweep.state != COMPLETE:
        done = sum(variant.state == COMPLETE for variant in sweep.variants)
        found.insert(
            0,
            f"Only {done} of {len(sweep.variants)} variants are played and compared. "
            f"If no command is playing the sweep, go on with: {resume_command(sweep.folder)}",
        )
    return found


def notes(sweep: SweepResults) -> list[str]:
    """What pairing did, and what holds for the variants' runs."""
    players, found = sweep.first.manifest.players, []
    gains = {
        is_same_size: [
            row.difference.narrowing
            for row in sweep.rows
            if row.difference and row.difference.narrowing
            if (row.variant.manifest.players == players) == is_same_size
        ]
        for is_same_size in (True, False)
    }
    if gains[True]:
        found.append(f"Variants of one table size met the same luck. {_gain(gains[True])}")
    if gains[False]:
        found.append(
            "Tables of different sizes share the seed, but only part of the luck and none of the line-ups. "
            f"{_gain(gains[False])} Seats' and bots' wins move with the size alone, so they are not marked."
        )
    for note in dict.fromkeys(note for variant in sweep.variants for note in variant.manifest.notes):
        holders = [variant for variant in sweep.variants if note in variant.manifest.notes]
        found.append(
            note if len(holders) == len(sweep.variants) else f"With {_common(sweep, holders)}: {note}"
        )
    return found


def _common(sweep: SweepResults, some: list[VariantResults]) -> str:
    """The values that set these variants apart from the others."""
    for name in sweep.first.values:
        values = dict.fromkeys(variant.values[name] for variant in some)
        if sum(variant.values[name] in values for variant in sweep.variants) == len(some):
            return f"{name}={' or '.join(map(str, values))}"
    return "; ".join(variant.label for variant in some[:2]) + f" and {len(some) - 2} more" * (len(some) > 2)


def _gain(narrowings: list[float]) -> str:
    typical, best = statistics.median(narrowings), max(narrowings)
    if best < 1.05:
        return "Pairing their deals did not narrow the intervals."
    usual = "typically no wider, and" if typical < 1.05 else f"typically {typical:.1f} and"
    return f"Without pairing, intervals would be {usual} at most {best:.1f} times as wide."


def as_json(sweep: SweepResults) -> dict[str, Any]:
    measures: dict[str, list[dict[str, Any]]] = {variant.run_name: [] for variant in sweep.variants}
    for row in sweep.rows:
        measures[row.variant.run_name].append(_row_json(sweep, row))
    return {
        "sweep": sweep.name,
        "game": sweep.game.name,
        "seed": sweep.first.manifest.seed,
        "games": sweep.games_played,
        "complete": sweep.state == COMPLETE,
        "comparisons": sweep.comparisons,
        "verdict": verdict(sweep),
        "warnings": warnings(sweep),
        "notes": notes(sweep),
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
        return run.as_json(variant.results)
    planned = variant.manifest.model_dump(include={"game", "players", "rules", "seed"})
    return {"run": variant.run_name, **planned, "games": 0, "complete": False, "bots": [], "seats": []}


def _row_json(sweep: SweepResults, row: Row) -> dict[str, Any]:
    difference = row.difference
    low, high = bounds(difference) if difference else (None, None)
    return {
        "measure": row.measure.key[0],
        **row.measure.subject,
        **row.estimate,
        "difference": difference and difference.value,
        "difference_low": low,
        "difference_high": high,
        "narrowing": difference and difference.narrowing,
        "clear": sweep.is_clear(row) if difference and row.is_tested else None,
    }
