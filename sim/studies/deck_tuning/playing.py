"""Tunes a deck of 216: measures, reprices and measures again, then compares before and after afresh.

It stores nothing. The same plan gives the same result, so a tuning that was lost is simply started again.
"""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from sim.engine.tallies.table_tally import ALL
from sim.errors import AleaError
from sim.estimate import Estimate
from sim.games.dice216.decks.cards import Deck
from sim.games.dice216.decks.files import deck_rows
from sim.games.dice216.tuning import pricing
from sim.games.dice216.tuning.pricing import Pricer
from sim.players.confine import confinement_gap
from sim.stats import estimates
from sim.stats.summary import FAULT, Summary
from sim.studies.deck_tuning.plan import BATCHES, TuningPlan
from sim.studies.deck_tuning.request import MEASUREMENTS, STEPS
from sim.tournament.plan import has_users_bots
from sim.tournament.play.batches import Batches
from sim.tournament.runner import PlayContext, workers_of
from sim.workers.opening import Workers, share_each

Measurements = dict[tuple[str, Deck], Batches]  # by purpose and deck


class Measured(NamedTuple):
    """A deck on the confirmation's deals."""

    deck: Deck
    summary: Summary
    by_batch: np.ndarray  # its unevenness

    @property
    def unevenness(self) -> Estimate:
        return pricing.mean_of(self.by_batch).within(0.0)

    def yields(self) -> dict[int, dict]:
        """An estimate for each objective that was on display."""
        found = estimates.means(_card_cells(self.summary, "card_yield"))
        return {row.pop("b"): row for row in found.drop("a").to_dicts()}

    def rounds(self) -> dict:
        return estimates.means(estimates.cells(self.summary.counts, "rounds")).row(0, named=True)


class Tuning(NamedTuple):
    plan: TuningPlan
    before: Measured
    after: Measured  # of the proposal

    @property
    def gain(self) -> Estimate:
        """By how much the unevenness fell."""
        return pricing.mean_of(self.before.by_batch - self.after.by_batch)

    @property
    def has_gained(self) -> bool:
        return self.gain.is_above(0)

    @property
    def deck(self) -> Deck:
        """The proposal, unless it is no better and the given points keep to the range."""
        low, high, is_locked = self.plan.bounds
        free = points_of(self.plan.deck)[~is_locked]
        fits = low <= free.min() and free.max() <= high
        return self.before.deck if fits and not self.has_gained else self.after.deck

    def rows(self) -> list[dict[str, Any]]:
        """For the tuned deck's file. Cards that were set aside keep their places."""
        by_row = dict(zip(self.plan.rows, deck_rows(self.deck), strict=True)) | self.plan.set_aside
        return [by_row[row] for row in sorted(by_row)]


def tune(plan: TuningPlan, context: PlayContext, kept: Measurements | None = None) -> Tuning:
    """A tuning that was stopped goes on from where it was, if it is given the same `kept` again."""
    manifest, rolls = plan.run.manifest, [card.rolls for card in plan.deck.objectives]
    copies, twins = copies_of(plan.deck), np.array([rolls.index(each) for each in rolls])
    pricer = Pricer(points_of(plan.deck), copies, twins, plan.bounds)
    with workers_of(manifest, context) as workers:
        table = _Table(plan, workers, context, {} if kept is None else kept)
        for step in range(STEPS):
            (summary,) = table.play(repriced(plan.deck, pricer.points), f"step {step}", batches=1)
            pricer.learn(*_claims_and_turns(summary, len(copies)))
        before, proposal = table.confirm(plan.deck), repriced(plan.deck, pricer.points)
        return Tuning(plan, before, before if proposal == plan.deck else table.confirm(proposal))


def points_of(deck: Deck) -> np.ndarray:
    return np.array([card.points for card in deck.objectives])


def copies_of(deck: Deck) -> np.ndarray:
    return np.array([card.copies for card in deck.objectives])


def repriced(deck: Deck, points: np.ndarray) -> Deck:
    pairs = zip(deck.objectives, points.tolist(), strict=True)
    cards = tuple(card.model_copy(update={"points": new}) for card, new in pairs)
    return Deck(name=deck.name, objectives=cards)


class _Table:
    """Plays one deck after another. Each is a session, so no bot's process meets a deal twice."""

    def __init__(self, plan: TuningPlan, workers: Workers, context: PlayContext, kept: Measurements) -> None:
        self._manifest, self._workers, self._context, self._kept = plan.run.manifest, workers, context, kept
        self._played = 0
        self._bundles = share_each(workers, plan.run.bundles)
        if has_users_bots(self._manifest) and (gap := confinement_gap()):
            context.on_note(gap)

    def play(self, deck: Deck, purpose: str, batches: int) -> list[Summary]:
        options = {**self._manifest.options, "deck": deck.model_dump(mode="json")}
        seed = f"{self._manifest.seed}/{purpose}"
        manifest = self._manifest.model_copy(update={"options": options, "seed": seed})
        measurement = self._kept.setdefault((purpose, deck), Batches(manifest, batches))
        part = self._context.within(self._played, MEASUREMENTS * manifest.games)
        summaries = measurement.play(self._workers, self._bundles, part.on_progress)
        self._played += self._manifest.games
        # Deals with a forfeit are not tallied.
        if not any(len(_card_cells(summary, "card_claim")) for summary in summaries):
            faults = Summary.merged(summaries).examples.filter(pl.col("reason") == FAULT).row(0, named=True)
            raise AleaError(
                f"A bot forfeited in every deal, so no card could be measured. "
                f"{self._manifest.labels[faults['bot']]}: {faults['message'].rstrip('.')}. Try `alea check`."
            )
        return summaries

    def confirm(self, deck: Deck) -> Measured:
        """On deals that no step has met, and the same for every deck."""
        summaries = self.play(deck, "confirmation", BATCHES)
        counts = np.array([_claims_and_turns(summary, len(deck.objectives)) for summary in summaries])
        by_batch = pricing.unevenness_by_batch(points_of(deck), copies_of(deck), counts[:, 0], counts[:, 1])
        return Measured(deck, Summary.merged(summaries), by_batch)


def _card_cells(summary: Summary, measure: str) -> pl.DataFrame:
    return estimates.cells(summary.counts, measure).filter(pl.col("a") == ALL)


def _claims_and_turns(summary: Summary, cards: int) -> np.ndarray:
    found, counts = _card_cells(summary, "card_claim"), np.zeros((2, cards), np.int64)
    counts[:, found["b"].to_numpy()] = found.select("x", "n").to_numpy().T
    return counts
