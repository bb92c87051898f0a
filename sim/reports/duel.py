"""A duel's result in words, as a table, and as the object that `--json` prints."""

import textwrap
from typing import Any

from sim.estimate import Estimate
from sim.games import get_game
from sim.phrases import Quantity, Verdict, assigned, counted, games_on_deals, listed
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.run import fault_counts
from sim.reports.tables import Table
from sim.stats.sequential import EQUAL_WITHIN
from sim.studies.duel.result import Duel, DuelSide

INTERVALS = "± gives the range that holds the true value with 95% certainty."


def setting(duel: Duel) -> str:
    return ", ".join([get_game(duel.game).title, counted(duel.players, "player"), *assigned(duel.rules)])


def lead(duel: Duel) -> Quantity:
    """Of A over B."""
    return Quantity(Estimate(duel.elo, duel.elo_low, duel.elo_high), unit=" Elo", is_signed=True)


def verdict(duel: Duel) -> Verdict:
    a, b, sample = duel.a.name, duel.b.name, games_on_deals(duel.games, duel.deals)
    if out := [each.name for each in (duel.a, duel.b) if each.disqualified]:
        return Verdict(f"Undecided: {listed(out)} {'were' if out[1:] else 'was'} disqualified", sample=sample)
    detail = f"The lead of {a} is {lead(duel)}"
    if duel.verdict == "equal":
        return Verdict(f"{a} and {b} are equal to within {EQUAL_WITHIN:g} Elo", detail, sample)
    if duel.verdict == "undecided":
        if duel.a.wins or duel.b.wins:  # a duel that an earlier release stored has no counts
            detail = f"{a} won {_wins(duel.a)} of the games, and {b} won {_wins(duel.b)}. {detail}"
        if lead(duel).estimate.is_beyond(0, 0):
            known = f"{a} is {'better' if duel.elo > 0 else 'worse'} than {b}"
            return Verdict(
                f"Undecided: {known}, but the games ran out before they showed by how much", detail, sample
            )
        return Verdict(f"Undecided: it is not clear whether {a} or {b} is better", detail, sample)
    size = lead(duel).estimate.size()
    amount = f"at least {size.low:.0f}" if size.high is None else Quantity(size)
    return Verdict(f"{a} is {amount} Elo {duel.verdict} than {b}", sample=sample)


def _wins(bot: DuelSide) -> str:
    return f"{bot.wins:,.1f}".removesuffix(".0")


def table(duel: Duel) -> Table:
    gain = lead(duel)
    loss = Quantity(gain.estimate.times(-1), is_signed=True)
    rows = [
        (bot.name, elo, duel.games, bot.faults or "", "disqualified" if bot.disqualified else "")
        for bot, elo in ((duel.a, gain), (duel.b, loss))
    ]
    return Table(["Bot", ">Elo ahead of the other", ">Games", ">Faults", "Note"], rows, "duel")


def fault_warning(bot: DuelSide) -> str:
    times = "once" if bot.faults == 1 else f"{bot.faults:,} times"
    return f"{bot.name} forfeited {times} ({fault_counts(bot.fault_kinds)}). First: {bot.first_fault}"


def blocks(duel: Duel) -> list[Block]:
    about = note_lines([f"{setting(duel)}, seed {duel.seed}", *duel.notes, INTERVALS])
    return [*about, Line(str(verdict(duel)), "headline")]


def warnings(duel: Duel) -> list[str]:
    faults = [
        f"{fault_warning(bot)}\n{textwrap.indent(bot.traceback, '  ')}".rstrip()
        for bot in (duel.a, duel.b)
        if bot.faults
    ]
    return [*faults, *duel.warnings]


def as_json(duel: Duel) -> dict[str, Any]:
    return {**duel.model_dump(mode="json"), "sentence": str(verdict(duel))}
