"""What a second bot says of a sweep's findings, in sentences."""

from sim.phrases import Verdict, counted
from sim.reports.sweep.verdicts import change_in_words, figures, step
from sim.stats.grading import Confirmation
from sim.studies.sweep.results import Row, SweepResults
from sim.studies.sweep.retrials import Retrial, Retrials

_SAID = {
    Confirmation.CONFIRMED: "with {step}, {change} when the bot “{bot}” plays, too",
    Confirmation.DEPENDS: "with {step}, {change} here, but hardly or not at all when “{bot}” plays",
    Confirmation.NOT_YET: "the games of the bot “{bot}” cannot tell whether, with {step}, {change}",
}


def second_opinions(sweep: SweepResults, tried: Retrials) -> list[Verdict]:
    """One for each finding that was tried again, and one for all the others."""
    said = [_second_opinion(sweep, tried, each, each.again) for each in tried.each if each.again]
    if len(said) == len(tried.each):
        return said
    if tried.bot is None:
        return [Verdict("Not yet confirmed: this game names no second bot to try the findings with")]
    what = "the other findings" if said else "the findings of this sweep"
    return [*said, Verdict(f"Not yet confirmed: {what} have not been tried with the bot “{tried.bot}”")]


def _second_opinion(sweep: SweepResults, tried: Retrials, own: Retrial, again: Row) -> Verdict:
    change = change_in_words(sweep, own.finding)[0]
    said = _SAID[own.outcome].format(step=step(own.finding), change=change, bot=tried.bot)
    return Verdict(
        f"{own.outcome.value.capitalize()}: {said}",
        figures(sweep, again, len(tried.each)),
        f"{counted(again.estimate.deals, 'deal')} for each variant",
    )
