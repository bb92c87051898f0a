"""Reads the balance lab's tallies, for one bot or for all, as estimates that can be compared."""

from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from sim.engine.tallies.table_tally import ALL
from sim.estimate import Estimate
from sim.stats import estimates


@dataclass(frozen=True)
class Tallies:
    counts: pl.DataFrame
    who: int = ALL
    z: float = estimates.Z95

    def of(self, who: int) -> Self:
        return replace(self, who=who)

    def cells(self, *measures: str) -> pl.DataFrame:
        return self.counts.filter(pl.col("a") == self.who, pl.col("measure").is_in(measures))

    def means(self, measure: str, unit: float = 1) -> dict[int, Estimate]:
        return _by_b(estimates.means(self.cells(measure), unit, self.z))

    def shares(self, measure: str, unit: float = 1) -> dict[int, Estimate]:
        return _by_b(estimates.shares(self.cells(measure), unit, self.z))

    def histogram(self, measure: str, whole: str) -> dict[int, Estimate]:
        return _by_b(estimates.shares(estimates.parts(self.cells(measure, whole), measure, whole), 1, self.z))

    def mean(self, measure: str) -> Estimate | None:
        return self.means(measure).get(0)

    def share(self, measure: str) -> Estimate | None:
        return self.shares(measure).get(0)


def _by_b(found: pl.DataFrame) -> dict[int, Estimate]:
    return {row["b"]: Estimate.of(row) for row in found.sort("b").to_dicts()}
