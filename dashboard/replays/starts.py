"""Games of a run that are worth a look."""

import polars as pl

from dashboard import parts
from dashboard.examples import address_of_loss
from dashboard.links import link_to
from dashboard.replays.controls import EVERYONE
from sim.for_pages.results import FAULT, Loss, Results, losses, worst_losses

_MOST_ROWS = 30


def show(results: Results) -> None:
    """A fault's message is left out: it may tell a hand that the viewer has chosen not to see."""
    if faults := _faults(results):
        parts.heading("Faults in this run")
        rows = [[*_place(results, row), row["kind"].replace("_", " ")] for row in faults]
        parts.table(["Game", "Bot", ">Seat", "Fault"], rows)
    _show_worst_losses(results)


def _show_worst_losses(results: Results) -> None:
    def link(loss: Loss) -> parts.Link:
        return parts.Link(f"Game {loss.game}", address_of_loss(results, loss, EVERYONE))

    found = worst_losses(results)
    of_bots = [found[name] for name in results.manifest.labels if name in found]
    if worst := [loss for own in of_bots for loss in own[: _rows_for_each(len(of_bots))]]:
        parts.heading("Worst losses in this run")
        table = losses.table(worst, results.game.score_name, link, with_bot=True)
        parts.table(table.headings, table.rows)
        if losses.has_chances(worst):
            parts.caption(losses.CHANCE_EXPLAINED)


def _rows_for_each(bots: int) -> int:
    """Every bot's first, and as many more of each as fit."""
    return min(3, max(1, _MOST_ROWS // max(1, bots)))


def _faults(results: Results) -> list[dict]:
    found = results.examples(FAULT).filter(pl.col("seat") < results.manifest.players)
    each = _rows_for_each(found["bot"].n_unique())
    return found.filter(pl.int_range(pl.len()).over("bot") < each).to_dicts()


def _place(results: Results, row: dict) -> list[parts.Cell]:
    address = link_to("replay", run=results.name, game=row["game"], seat=EVERYONE)
    return [parts.Link(f"Game {row['game']}", address), row["bot"], row["seat"]]
