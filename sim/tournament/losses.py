"""The lost games of a run that are most worth watching."""

from typing import NamedTuple

import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.stats import estimates
from sim.stats.summary import EXAMPLES_KEPT, LOST_LEAD, WORST_LOSS
from sim.tournament.results import Results

_FEWEST_DEALS = 30  # in which a standing came up, for its chance to be worth telling


class Lead(NamedTuple):
    size: int
    round: int  # after which it was held
    move: int  # the number of the next move
    chance: Estimate | None  # the bot's win share from such standings in this run


class Loss(NamedTuple):
    bot: str
    game: int
    seat: int
    margin: int  # behind the best score, at the end
    lead: Lead | None


def worst_losses(results: Results) -> dict[str, list[Loss]]:
    """By bot: the games in which it lost its safest leads, and if those are few, its widest defeats."""
    standings = estimates.shares(estimates.cells(results.counts, "standing"), WHOLE_WIN)
    known = standings.filter(pl.col("a") >= 0, pl.col("deals") >= _FEWEST_DEALS).rename({"b": "standing"})
    leads = results.examples(LOST_LEAD).join(
        results.named(known, bot="a"), on=["bot", "standing"], how="left", maintain_order="left"
    )
    found: dict[str, list[Loss]] = {}
    for row in [*leads.to_dicts(), *results.examples(WORST_LOSS).to_dicts()]:
        own, lead = found.setdefault(row["bot"], []), None
        if row["lead"]:
            lead = Lead(row["lead"], row["round"], row["move"], Estimate.of(row) if row["deals"] else None)
        if len(own) < EXAMPLES_KEPT and all(loss.game != row["game"] for loss in own):
            own.append(Loss(row["bot"], row["game"], row["seat"], row["margin"], lead))
    return found
