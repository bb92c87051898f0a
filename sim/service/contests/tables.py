"""A contest's tables, for the terminal and the page."""

from sim.estimate import Estimate
from sim.phrases import counted, listed, number, percent
from sim.reports.run import rank_range
from sim.reports.tables import Cell, Table
from sim.service.contests.overview import Overview
from sim.service.contests.record import Comparison
from sim.service.contests.sheet import other_in_words, same_move

RANKING_LEGEND = (
    "A higher Elo means a stronger bot. ± shows how far the true value may be from it (a 95% interval). "
    "A rank such as 2-3 means that the games cannot tell those places apart."
)
ALIKE_LEGEND = (
    "Each bot was asked for its move in the same positions, all with a real choice. In brackets is a 95% "
    "interval. This says how two bots play, not how they were written: people can have the same idea "
    "independently, above all a simple one. Only the organiser sees this."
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
        [line.author, line.reason or "nothing submitted in time", seen.clock(line.extension)]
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
    rows += [
        ["", line.author, line.handle, "", "", "", line.note] for line in seen.authors if line.is_excluded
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


def late_table(seen: Overview) -> Table:
    outcomes = {"waiting": "is being checked", "refused": "was refused"}
    rows: list[list[Cell]] = [
        [each.author, each.receipt, seen.clock(each.received), each.bot, outcomes.get(each.outcome, "")]
        for each in seen.late_uploads
    ]
    return Table(["Author", ">Receipt", "Received", "Bot", "Note"], rows, "late-uploads")


def late_legend(seen: Overview) -> str:
    return (
        f"They arrived up to a week after the author's deadline, and do not count. Times are in {seen.zone}."
    )


def alike_sentence(comparison: Comparison | None) -> str:
    if comparison is None:
        return "This final ended before Alea compared entries' moves. Hold it again to compare them."
    pairs = sum(each.kind == "entry" for each in comparison.alike)
    said = [f"{counted(pairs, 'pair')} of entries chose nearly the same moves."]
    if others := len(comparison.alike) - pairs:
        entries = "1 entry" if others == 1 else f"{others:,} entries"
        said = [*said[:pairs], f"{entries} played nearly like a built-in bot or a template."]
    elif not pairs:
        said = ["No entry played nearly like another, or like a built-in bot or a template."]
    if names := listed(comparison.not_compared, 5):
        said.append(f"Not compared, because of faults or slowness: {names}.")
    return " ".join(said)


def pairs_table(comparison: Comparison) -> Table:
    rows: list[list[Cell]] = []
    for each in comparison.alike:
        if each.kind == "entry":
            both = each.common
            note = f"both are close to {other_in_words(both)}: {same_move(both)}" if both else ""
            rows.append([each.other, each.author, same_move(each), each.positions, note])
    return Table(["Author", "Other author", ">Same move %", ">Positions", "Note"], rows, "pairs")


def like_references_table(comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [each.author, other_in_words(each), same_move(each), each.positions]
        for each in comparison.alike
        if each.kind != "entry"
    ]
    return Table(["Author", "Plays like", ">Same move %", ">Positions"], rows, "like-a-built-in")
