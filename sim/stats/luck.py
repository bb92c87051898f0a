"""Splits the variance of who wins into the deal's part, the bots' part and the rest.

docs/statistics.md derives it.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from sim.estimate import Estimate
from sim.stats.estimates import Z95
from sim.stats.tallies import Tallies

_FEWEST_DEALS = 30


class Split(NamedTuple):
    deal: Estimate  # the deal and the seat
    skill: Estimate
    play: Estimate


def split_outcome(tallies: Tallies, lineups: pl.DataFrame, players: int) -> Split | None:
    """None unless different bots played every deal from every seat, and line-ups met again."""
    alike, spread = tallies.mean("luck"), tallies.mean("spread")
    if not (alike and spread) or alike.deals < _FEWEST_DEALS:
        return None
    if lineups["games"].sum() != players * lineups["deals"].sum():
        return None
    if not (between := _spread_between_bots(lineups, players)):
        return None
    if spread.low is None:  # every game had one winner
        spread = spread._replace(low=spread.value, high=spread.value)
    skill = between.over(spread)
    # Where one bot gains in a seat, the next to sit there is another, so skill makes seatings less alike.
    deal = alike.less(skill.times(-1 / (players - 1)))
    play = alike._replace(value=1, low=1, high=1).less(alike).less(skill.times(players / (players - 1)))
    return Split(*(part.within(0.0, 1.0) for part in (deal, skill, play)))


def _spread_between_bots(lineups: pl.DataFrame, players: int) -> Estimate | None:
    """Of the mean wins of a line-up's bots, as in `spread`. Products of different deals are unbiased."""
    places = range(players)  # the house comes last
    bots = [f"bot_{place}" for place in places]
    met = lineups.drop("era").group_by(bots).sum().filter(pl.col("deals") > 1).sort(bots)
    if met["deals"].sum() < _FEWEST_DEALS:
        return None
    deals, seated = met["deals"].to_numpy().astype(float), met.select(bots).to_numpy()
    totals = met.select(f"wins_{place}" for place in places).to_numpy() / players
    columns = [met[f"cross_{min(i, j)}_{max(i, j)}"].to_numpy() for i in places for j in places]
    crosses = np.stack(columns, axis=1).reshape(-1, players, players) / players**2
    # Copies of a bot have their wins together, in the first one's place.
    copies = (seated[:, :, None] == seated[:, None, :]).sum(axis=2)
    form = players * np.eye(players) / copies[:, None, :] - 1
    outer, count = totals[:, :, None] * totals[:, None, :], deals[:, None, None]
    squared_means = (outer - crosses) / (count * (count - 1))
    scatter = form @ ((crosses - outer / count) / (count - 1))
    estimate = np.einsum("lij,lij->l", form, squared_means)
    variance = 4 * np.einsum("lij,lji->l", scatter, form @ squared_means).clip(0) / deals
    variance += 2 * np.einsum("lij,lji->l", scatter, scatter) / (deals * (deals - 1))
    weights = deals / deals.sum()
    value, margin = float(weights @ estimate), Z95 * float(weights**2 @ variance) ** 0.5
    return Estimate(value, value - margin, value + margin, int(deals.sum()) * players, int(deals.sum()))
