"""A tuning's result in words, as a table, and as the object that `--json` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sim.estimate import Estimate
from sim.phrases import Verdict, assigned, counted, listed, number, percent, percentage_points
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.run import INTERVALS
from sim.reports.tables import Table
from sim.stats import estimates
from sim.studies.deck_tuning.limits import limits_of, mean_points
from sim.studies.deck_tuning.playing import Measured, Tuning, points_of

YIELD_MEANS = (
    "A card's yield is the points that it earns for each turn that it is on the table. "
    "Unevenness is how far the yields typically lie from their mean, as a percentage of that mean."
)
_MOST_NAMED = 5


def setting(tuning: Tuning) -> str:
    manifest, bounds = tuning.plan.run.manifest, tuning.plan.bounds
    rules = assigned({name: value for name, value in manifest.changed_rules.items() if name != "deck"})
    table = f"{counted(manifest.players, 'player')} ({listed(manifest.labels, _MOST_NAMED)})"
    return ", ".join([tuning.plan.deck.name, table, *rules, f"{bounds.low} to {bounds.high} points"])


def verdict(tuning: Tuning) -> Verdict:
    sample = f"{counted(tuning.plan.run.manifest.deals, 'new deal')}, before and after"
    before, after = percent(tuning.before.unevenness), percent(tuning.after.unevenness)
    changed = int((points_of(tuning.before.deck) != points_of(tuning.after.deck)).sum())
    if not changed:
        return Verdict("No better points were found", f"Unevenness stays at {before}", sample)
    points = f"New points for {counted(changed, 'card')}"
    detail = f"Unevenness goes from {before} to {after}, a gain of {percentage_points(tuning.gain)}"
    if tuning.has_gained:
        return Verdict(f"{points} make the deck more even", detail, sample)
    if tuning.deck is tuning.before.deck:
        return Verdict(f"{points} did not clearly help, so the deck keeps its points", detail, sample)
    return Verdict(f"{points} fit the range, but do not make the deck clearly more even", detail, sample)


def side_effects(tuning: Tuning) -> str:
    before, after = (number(Estimate.of(each.rounds()), 2) for each in (tuning.before, tuning.after))
    return (
        f"The average card goes from {mean_points(tuning.before.deck):.1f} to "
        f"{mean_points(tuning.after.deck):.1f} points, and a game from {before} to {after} rounds."
    )


def warnings(tuning: Tuning) -> list[str]:
    labels, faults = tuning.plan.run.manifest.labels, Counter[str]()
    for measured in [tuning.before] if tuning.after is tuning.before else [tuning.before, tuning.after]:
        for bot, games in estimates.cells(measured.summary.counts, "fault_is").select("a", "x").iter_rows():
            faults[labels[bot]] += games
    found = [
        f"{name} forfeited {counted(games, 'game')} in the final comparison. Those deals are left out."
        for name, games in faults.items()
    ]
    if cut_short := estimates.cells(tuning.after.summary.counts, "ending").filter(b=1)["x"].sum():
        found.append(f"{cut_short:,} games with the new points reached max_rounds.")
    return found


def notes(tuning: Tuning) -> list[str]:
    limits, found = limits_of(tuning), []
    if limits.has_moved_level:
        found.append(
            "The range of points changed the average card. To keep games as long, change the target."
        )
    if limits.needs_more_games:
        found.append("There were too few games to tell whether new points help. Try again with more games.")
    stuck = {"Locked": limits.locked, "At the end of the range of points": limits.at_end_of_range}
    for cause, names in stuck.items():
        if names:
            quoted = [f"“{name}”" for name in names]
            found.append(f"{cause}, and still far from the average yield: {listed(quoted, _MOST_NAMED)}.")
    return [*found, *(note.text for note in tuning.plan.run.manifest.notes)]


def changes(cards: Iterable[Mapping[str, Any]]) -> Table:
    """From `cards`, which a job's stored result has too."""
    rows = [
        [card[name] for name in ("row", "name", "points_before", "points")]
        + [number(Estimate.of(card, name), 2) for name in ("yield_before", "yield_after")]
        for card in cards
        if card["points"] != card["points_before"]
    ]
    return Table([">Row", "Card", ">Points", ">New points", ">Yield", ">New yield"], rows, "new-points")


def cards(tuning: Tuning) -> list[dict[str, Any]]:
    """In the deck's order."""
    plan, yields = tuning.plan, {"yield_before": tuning.before.yields(), "yield_after": tuning.after.yields()}
    return [
        {
            "row": plan.rows[at],
            "name": card.label,
            "copies": card.copies,
            "locked": bool(plan.bounds.is_locked[at]),
            "points_before": card.points,
            "points_after": tuning.after.deck.objectives[at].points,
            "points": tuning.deck.objectives[at].points,
            **{
                f"{name}{suffix}": found.get(at, {}).get(field)
                for name, found in yields.items()
                for suffix, field in {"": "value", "_low": "low", "_high": "high", "_turns": "count"}.items()
            },
        }
        for at, card in enumerate(plan.deck.objectives)
    ]


def blocks(tuning: Tuning) -> Iterator[Block]:
    yield from note_lines([f"{setting(tuning)}, seed {tuning.plan.run.manifest.seed}", ""])
    if (table := changes(cards(tuning))).rows:
        yield from (table, Line(), Line(side_effects(tuning)))
    yield from note_lines([YIELD_MEANS, INTERVALS, *notes(tuning), ""])
    yield Line(str(verdict(tuning)), "headline")


def as_json(tuning: Tuning) -> dict[str, Any]:
    manifest, bounds = tuning.plan.run.manifest, tuning.plan.bounds
    return {
        **manifest.model_dump(include={"game", "players", "rules", "seed", "games", "deals"}),
        "bots": list(manifest.labels),
        "points": [bounds.low, bounds.high],
        "gained": tuning.has_gained,
        **tuning.gain.as_columns("gain"),
        "before": _measured_json(tuning.before),
        "after": _measured_json(tuning.after),
        "verdict": str(verdict(tuning)),
        "warnings": warnings(tuning),
        "notes": notes(tuning),
        "cards": cards(tuning),
    }


def _measured_json(measured: Measured) -> dict[str, Any]:
    return {
        **measured.unevenness.as_columns("unevenness"),
        **Estimate.of(measured.rounds()).as_columns("mean_rounds"),
        "mean_points": mean_points(measured.deck),
    }
