"""A ladder's table."""

from dashboard import links, parts
from dashboard.ladders import standing
from sim.for_pages.results import rank_range
from sim.for_pages.service import Board


def show_rungs(board: Board, players: int, top: int | None = None) -> None:
    """With `top`, only that many of the best, in fewer columns and without a download."""
    colours, rungs = standing.colours(board), board.rungs[:top]
    headings = ["Rank", "Bot", ">Elo", ">Games", ">Faults", "Note", "Placement"]
    rows: list[list[parts.Cell]] = [
        [
            rank_range(rung.rank_low, rung.rank_high),
            parts.Link(rung.label, standing.link(rung.bot, players), colour=colours[rung.label]),
            standing.elo(rung),
            rung.games or "",
            rung.faults or "",
            "; ".join(standing.notes_on(rung, board)),
            parts.Link(rung.bot.short_version, links.link_to("bot", run=rung.run))
            if rung.run and top is None
            else "",
        ]
        for rung in rungs
    ]
    parts.table(headings, rows, "ladder", with_download=top is None)
