"""An overview's tables in words, for the terminal and the page. A heading with `>` is aligned right."""

from sim.service.contests.overview import Overview
from sim.stats.wording import with_margin
from sim.tournament.report import rank_range

Table = tuple[list[str], list[list[str]]]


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


def results_table(seen: Overview) -> Table:
    def number(count: int) -> str:
        return f"{count:,}" if count else ""

    rows = [
        [
            rank_range(score.rank_low, score.rank_high),
            line.author,
            line.handle,
            with_margin(score.elo, score.elo_low, score.elo_high) if seen.run else "",
            number(score.games),
            with_margin(score.win_share, score.win_share_low, score.win_share_high, 1, 100),
            number(score.built_in_games),
            number(score.faults + score.built_in_faults),
            "disqualified: " * score.disqualified + score.note,
        ]
        for line in seen.authors
        if (score := line.score)
    ]
    return ["Rank", "Author", "Bot", ">Elo", ">Games", ">Wins %", ">Of games", ">Faults", "Note"], rows
