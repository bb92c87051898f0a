"""A tuning's result in sentences, and as the object that `--json` prints."""

from collections import Counter
from typing import Any

import numpy as np

from sim.games.dice216.decks.cards import Deck
from sim.games.dice216.tuning.pricing import level_within
from sim.reports.run import counted, with_margin
from sim.stats import estimates
from sim.studies.deck_tuning.playing import Measured, Tuning, copies_of, points_of

YIELD_MEANS = (
    "A card's yield is the points claimed with it for each turn on display. "
    "Unevenness is the yields' standard deviation over their mean."
)
_MOST_NAMED = 5
_WORTH_A_LOOK = 0.02  # of unevenness
_FAR = 1.25  # times the mean yield, or its inverse


def setting(tuning: Tuning) -> str:
    manifest, bounds = tuning.plan.run.manifest, tuning.plan.bounds
    rules = [f"{name}={value}" for name, value in manifest.changed_rules.items() if name != "deck"]
    table = f"{counted(manifest.players, 'player')} ({', '.join(manifest.labels[:_MOST_NAMED])})"
    return ", ".join([tuning.plan.deck.name, table, *rules, f"{bounds.low} to {bounds.high} points"])


def verdict(tuning: Tuning) -> str:
    sample = f"{counted(tuning.plan.run.manifest.deals, 'fresh deal')}, before and after"
    before, after = (with_margin(*each.unevenness, 1, 100) for each in (tuning.before, tuning.after))
    changed = int((points_of(tuning.before.deck) != points_of(tuning.after.deck)).sum())
    if not changed:
        return f"Nothing was gained: no better points were found, and unevenness stays {before}% ({sample})."
    change = f"New points for {counted(changed, 'card')}"
    gain = f"{with_margin(*tuning.gain, 1, 100)} percentage points"
    if tuning.has_gained:
        return f"{change} cut the unevenness of yields from {before}% to {after}%, by {gain} ({sample})."
    kept = (
        "the deck keeps its points"
        if tuning.deck is tuning.before.deck
        else "they serve only to fit the range"
    )
    return (
        f"Nothing was gained: {change.lower()} took unevenness from {before}% to {after}%, "
        f"a gain of {gain}, so {kept} ({sample})."
    )


def mean_points(deck: Deck) -> float:
    return float(np.average(points_of(deck), weights=copies_of(deck)))


def side_effects(tuning: Tuning) -> str:
    lengths = tuning.before.rounds(), tuning.after.rounds()
    before, after = (with_margin(each["value"], each["low"], each["high"], 2) for each in lengths)
    return (
        f"The mean card goes from {mean_points(tuning.before.deck):.1f} to "
        f"{mean_points(tuning.after.deck):.1f} points, and a game from {before} to {after} rounds."
    )


def warnings(tuning: Tuning) -> list[str]:
    labels, found = tuning.plan.run.manifest.labels, []
    faults = Counter[str]()
    for measured in [tuning.before, *[tuning.after] * (tuning.after is not tuning.before)]:
        for bot, games in estimates.cells(measured.summary.counts, "fault_is").select("a", "x").iter_rows():
            faults[labels[bot]] += games
    for name, games in faults.items():
        found.append(
            f"{name} forfeited {counted(games, 'game')} of the confirmation; their deals are left out."
        )
    if cut_short := estimates.cells(tuning.after.summary.counts, "ending").filter(b=1)["x"].sum():
        found.append(f"{cut_short:,} games with the new points reached max_rounds.")
    return found


def notes(tuning: Tuning) -> list[str]:
    """What held the tuning back."""
    plan, found = tuning.plan, []
    low, high, is_locked = plan.bounds
    if (
        abs(
            level_within(points_of(plan.deck), copies_of(plan.deck), plan.bounds) / mean_points(plan.deck) - 1
        )
        > 0.05
    ):
        found.append("The range moved the deck's level of points: to keep games as long, change the target.")
    if not tuning.has_gained and tuning.gain.high > _WORTH_A_LOOK:
        found.append("The games were too few to rule out a gain. Try more --games.")
    cards, yields = tuning.after.deck.objectives, tuning.after.yields()
    mean = np.average(
        [each["value"] for each in yields.values()], weights=[cards[at].copies for at in yields]
    )
    held: dict[str, list[str]] = {}
    for at, each in yields.items():
        card = cards[at]
        is_rich, is_poor = each["value"] > mean * _FAR, each["value"] < mean / _FAR
        if is_locked[at] and (is_rich or is_poor):
            held.setdefault("Locked, and far from an even yield", []).append(card.label)
        elif (is_rich and card.points == low) or (is_poor and card.points == high):
            held.setdefault("At the end of --points, and still far from an even yield", []).append(card.label)
    for cause, names in held.items():
        more = f"; and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
        found.append(f"{cause}: {'; '.join(names[:_MOST_NAMED])}{more}.")
    return [*found, *plan.run.manifest.notes]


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


def as_json(tuning: Tuning) -> dict[str, Any]:
    manifest, bounds = tuning.plan.run.manifest, tuning.plan.bounds
    return {
        **manifest.model_dump(include={"game", "players", "rules", "seed", "games", "deals"}),
        "bots": list(manifest.labels),
        "points": [bounds.low, bounds.high],
        "gained": tuning.has_gained,
        **_with_interval("gain", *tuning.gain),
        "before": _measured_json(tuning.before),
        "after": _measured_json(tuning.after),
        "verdict": verdict(tuning),
        "warnings": warnings(tuning),
        "notes": notes(tuning),
        "cards": cards(tuning),
    }


def _measured_json(measured: Measured) -> dict[str, Any]:
    rounds = measured.rounds()
    return {
        **_with_interval("unevenness", *measured.unevenness),
        **_with_interval("mean_rounds", rounds["value"], rounds["low"], rounds["high"]),
        "mean_points": mean_points(measured.deck),
    }


def _with_interval(name: str, value: float, low: float | None, high: float | None) -> dict[str, Any]:
    return {name: value, f"{name}_low": low, f"{name}_high": high}
