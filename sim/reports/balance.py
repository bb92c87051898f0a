"""A report card and its findings, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from sim.games import stored_game
from sim.phrases import Verdict, counted, listed
from sim.reports import flaws, run
from sim.reports.blocks import Block, Line, note_lines
from sim.stats.grading import Confirmation, Effect, Grade
from sim.store.manifest import Manifest
from sim.studies.balance.analysis import Balance, CardLine
from sim.tournament.strong_play import AIMLESS, is_strong_play

CERTAINTY = (
    "These sentences have wider ranges than the charts and tables, so that all hold with 99% certainty."
)
GRADING = (
    "Something is worth a look if luck cannot explain it, and it is as large as the first limit below. It "
    "is a problem if it reaches the second limit, and is surely beyond the first. It is fine if the games "
    "rule out a problem. Otherwise there are too few games to tell."
)
RANGES = "A ± or a pair of numbers in brackets shows where the true figure almost certainly lies."
_AFTER_RETRIAL = {
    Confirmation.CONFIRMED: ", and a second bot confirms it",
    Confirmation.DEPENDS: " for these bots, but not for the bot “{}”. So it depends on who plays",
    Confirmation.NOT_YET: ". A second bot has not yet confirmed it",
}
_MOST_NAMED = 4


def weak_play(manifest: Manifest) -> str:
    """What to say before any finding. Empty where strong bots played."""
    game = stored_game(manifest.game)
    if is_strong_play(manifest):
        return ""
    if game.coach == AIMLESS:
        cause = f"{game.title} has no strong bot"
    else:
        cause = f"The bots that played ({who_played(manifest)}) are not all known to be strong"
    return f"{cause}. What these games show may not hold for good players."


def who_played(manifest: Manifest) -> str:
    return listed(manifest.labels, _MOST_NAMED)


def verdict(balance: Balance) -> Verdict:
    if balance.flaws:
        return flaws.flaw(balance, balance.flaws[0])
    if balance.labs_findings:
        return findings(balance)[0]
    if balance.has_many_forfeits:
        return Verdict("Too many games were forfeited to tell whether the game is fair")
    games, grades = counted(balance.results.games_played, "game"), [line.grade for line in balance.card]
    open_topics = [
        flaws.title(balance, each.topic).lower() for each in balance.card if each.grade > Grade.FINE
    ]
    if Grade.FINE not in grades or grades[0] == Grade.TOO_FEW_GAMES:
        return Verdict("There are too few games to tell whether the game is fair", sample=games)
    if open_topics:
        detail = f"There are too few games to judge {listed(open_topics)}"
        return Verdict("Nothing unfair has shown so far", detail, games)
    return Verdict("Nothing that was measured is unfair enough to matter", sample=games)


def summary(balance: Balance) -> Verdict:
    """Above a report card, which has the figures."""
    if not balance.flaws:
        return verdict(balance)
    return Verdict(
        flaws.flaw(balance, balance.flaws[0]).headline, whether_it_matters(balance, balance.flaws[0])
    )


def whether_it_matters(balance: Balance, flaw: Effect) -> str:
    said = "This is a problem" if flaw.grade == Grade.PROBLEM else "This is worth a look, but not serious"
    tried = balance.retrial(flaw)
    return said + _AFTER_RETRIAL[tried.outcome].format(tried.bot) if tried else said


def findings(balance: Balance) -> list[Verdict]:
    """The most important first."""
    own = [each.verdict for each in balance.labs_findings]
    return [
        *(flaws.flaw(balance, effect) for effect in balance.flaws),
        *(said if isinstance(said, Verdict) else Verdict(said.rstrip(".")) for said in own),
    ]


def retrial(balance: Balance, effect: Effect) -> str:
    tried = balance.retrial(effect)
    return flaws.retrial(balance, tried) if tried else ""


def _confirmation(balance: Balance, effect: Effect) -> str | None:
    tried = balance.retrial(effect)
    return tried.outcome.value if tried else None


def findings_as_json(balance: Balance) -> list[dict[str, Any]]:
    graded = [
        {"topic": each.topic, "grade": flaws.GRADES[each.grade], "confirmation": _confirmation(balance, each)}
        for each in balance.flaws
    ]
    graded += [{"topic": each.topic, "grade": None, "confirmation": None} for each in balance.labs_findings]
    return [{**each, "sentence": str(said)} for each, said in zip(graded, findings(balance), strict=True)]


def forfeits_warning(balance: Balance) -> str:
    return (
        f"Bots forfeited {balance.forfeits:,} times in {balance.results.stored_shards.deals:,} deals. "
        "Those deals are left out, so short games count too much, and findings about the play are not shown. "
        "Play again without the faulty bots."
    )


def blocks(balance: Balance) -> Iterator[Block]:
    results = balance.results
    yield Line(f"{results.name}: {run.setting(results)}, played by {who_played(results.manifest)}", "note")
    if weak := weak_play(results.manifest):
        yield Line(weak, "warning")
    yield Line(str(summary(balance)), "headline")
    for line in balance.card:
        yield Line()
        yield Line(f"{flaws.title(balance, line.topic)}: {flaws.GRADES[line.grade]}", "headline")
        yield Line(f"  {flaws.line(balance, line)}")
        if line.flaws and (again := retrial(balance, line.flaws[0])):
            yield Line(f"  {again}")
    yield from (Line(f"- {said}") for said in findings(balance)[len(balance.flaws) :])
    yield Line()
    yield from note_lines([*(note.text for note in run.notes(results)), CERTAINTY])


def warnings(balance: Balance) -> list[str]:
    return run.warnings(balance.results)


def _line_as_json(balance: Balance, line: CardLine) -> dict[str, Any]:
    return {
        "topic": line.topic,
        "grade": flaws.GRADES[line.grade],
        "sentence": str(flaws.line(balance, line)),
        "confirmation": _confirmation(balance, line.flaws[0]) if line.flaws else None,
    }


def as_json(balance: Balance) -> dict[str, Any]:
    return {
        "run": balance.results.name,
        "games": balance.results.games_played,
        "strong_play": balance.is_strong_play,
        "verdict": str(summary(balance)),
        "report_card": [_line_as_json(balance, line) for line in balance.card],
        "findings": findings_as_json(balance),
    }
