"""A contest's tables, for the terminal and the page."""

from sim.estimate import Estimate
from sim.phrases import listed, number, percent
from sim.reports.run import rank_range
from sim.reports.tables import Cell, Table
from sim.service.contests.overview import Overview

RANKING_LEGEND = (
    "A higher Elo means a stronger bot. ± shows how far the true value may be from it (a 95% interval). "
    "A rank such as 2-3 means that the games cannot tell those places apart."
)


def entries_table(seen: Overview) -> Table:
    rows = [
        [line.author, line.handle, seen.clock(line.submitted), seen.clock(line.extension)]
        for line in seen.authors
        if line.bot
    ]
    return Table(["Author", "Bot", "Submitted", "Extension"], rows, "entries")


def absent_table(seen: Overview) -> Table:
    rows = [
        [line.author, line.reason or "nothing submitted", seen.clock(line.extension)]
        for line in seen.authors
        if not line.bot
    ]
    return Table(["Author", "Why", "Extension"], rows, "without-an-entry")


def ranking_table(seen: Overview) -> Table:
    rows: list[list[Cell]] = [
        [
            rank_range(score.rank_low, score.rank_high),
            line.author,
            line.handle,
            number(Estimate.of(vars(score), "elo")) if seen.run else "",
            score.games or "",
            score.faults or "",
            f"disqualified: {score.note}" if score.disqualified else score.note,
        ]
        for line in seen.authors
        if (score := line.score)
    ]
    return Table(["Rank", "Author", "Bot", ">Elo", ">Games", ">Faults", "Note"], rows)


def shares_table(seen: Overview) -> Table:
    rows: list[list[Cell]] = []
    for line in seen.authors:
        if (score := line.score) and score.built_in_games:
            share = percent(Estimate.of(vars(score), "win_share"))
            rows.append([line.author, share, score.built_in_games, score.built_in_faults or ""])
    return Table(["Author", ">Wins %", ">Games", ">Faults"], rows)


def shares_legend(seen: Overview) -> str:
    rivals = listed(seen.built_ins) if seen.players > 1 else "the house"
    return f"Every entry played {rivals} on the same deals, so its wins do not depend on who else entered."
