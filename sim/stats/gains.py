"""How much more one variant of a bot wins than another, where all have played the same deals."""

import math
from statistics import NormalDist

import numpy as np

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.stats.luce import ELO_PER_STRENGTH


class PairedWins:
    """Sums of whole numbers, so the order in which deals are added changes nothing."""

    def __init__(self, variants: int) -> None:
        self.deals = 0
        self._sums = np.zeros(variants, np.int64)
        self._products = np.zeros((variants, variants), np.int64)

    def add(self, wins: np.ndarray) -> None:
        """A row for each deal and a column for each variant, in sixtieths of a win."""
        wins = wins.astype(float)  # exact, and far quicker to multiply
        self.deals += len(wins)
        self._sums += wins.sum(axis=0).astype(np.int64)
        self._products += (wins.T @ wins).astype(np.int64)

    @property
    def shares(self) -> np.ndarray:
        return self._sums / (WHOLE_WIN * self.deals)

    def are_alike(self, one: int, other: int) -> bool:
        """Whether the two won and lost the very same deals."""
        products = self._products
        return bool(products[one, one] + products[other, other] == 2 * products[one, other])

    def gain(self, variant: int, over: int, comparisons: int = 1) -> Estimate:
        """In Elo, which compares the odds of winning. So many intervals all hold with 95% certainty."""
        pair = [variant, over]
        # One imagined deal for each, which it alone wins, keeps the interval open where few deals differ.
        deals = self.deals + 2
        shares = (self._sums[pair] / WHOLE_WIN + 1) / deals
        covariance = (self._products[np.ix_(pair, pair)] / WHOLE_WIN**2 + np.eye(2)) / deals
        covariance -= np.outer(shares, shares)
        signs = np.array([1, -1])
        slopes = signs / (shares * (1 - shares))
        elo = ELO_PER_STRENGTH * float(signs @ np.log(shares / (1 - shares)))
        error = ELO_PER_STRENGTH * math.sqrt(slopes @ covariance @ slopes / (deals - 1))
        margin = NormalDist().inv_cdf(1 - 0.025 / comparisons) * error
        return Estimate(elo, elo - margin, elo + margin, 2 * self.deals, self.deals)
