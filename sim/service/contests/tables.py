"""An overview's tables in words, for the terminal and the page. A heading with `>` is aligned right."""

from sim.phrases import with_margin
from sim.reports.run import rank_range
from sim.service.contests.overview import Overview

Table = tuple[list[str], list[list[str]]]
RANKING_LEGEND = (
    "A rank such as 2-3 means that the games cannot tell those places apart. "
    "± is a 95% interval, with the deal as the sample."
)


def entries_table(seen: Overview) -> Table:
    rows = [
        [line.author, line.handle, seen.clock(line.submitted), seen.clock(line.extension)]
        for line in seen.authors
        if line.bot
    ]
    return ["Author", "Bot", "Submitted", "Extension"], rows


def absent_table(seen: Overview) -> Table:
    rows = [
        [line.author, line.reason or "nothing submitted", seen.clock(line.extension)]
        for line in seen.authors
        if not line.bot
    ]
    return ["Author", "Why", "Extension"], rows


def ranking_table(seen: Overview) -> Table:
    rows = [
        [
            rank_range(score.rank_low, score.rank_high),
            line.author,
            line.handle,
            with_margin(score.elo, score.elo_low, score.elo_high) if seen.run else "",
            _number(score.games),
            _number(score.faults),
            "disqualified: " * score.disqualified + score.note,
        ]
        for line in seen.authors
        if (score := line.score)
    ]
    return ["Rank", "Author", "Bot", ">Elo", ">Games", ">Faults", "Note"], rows


def shares_table(seen: Overview) -> Table:
    rows = [
        [
            line.author,
            with_margin(score.win_share, score.win_share_low, score.win_share_high, 1, 100),
            _number(score.built_in_games),
            _number(score.built_in_faults),
        ]
        for line in seen.authors
        if (score := line.score) and score.built_in_games
    ]
    return ["Author", ">Wins %", ">Games", ">Faults"], rows


def shares_legend(seen: Overview) -> str:
    rivals = f"the same rivals ({', '.join(seen.built_ins)})" if seen.players > 1 else "the house"
    return f"Every entry met {rivals} on the same deals, so its share does not depend on who else entered."


def _number(count: int) -> str:
    return f"{count:,}" if count else ""
