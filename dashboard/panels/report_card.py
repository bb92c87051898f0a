"""The report card: a grade for each topic, what to try next, and the way to its charts."""

from collections.abc import Mapping

from dashboard import links, next_steps, parts, sheet, visit
from sim.for_pages.results import (
    CARDS,
    SEATS,
    SKILL,
    USUAL_GAMES,
    Balance,
    CardLine,
    Confirmation,
    Grade,
    flaws,
)
from sim.for_pages.results import balance as report

TOPIC_KEY = "topic"
_SOLO_GOAL = "50"


def show(balance: Balance, details: Mapping[str, str]) -> None:
    """`details` names, for a line's topic, the choice that has its charts."""
    for line in balance.card:
        with parts.row(f"alea-card-{line.topic.replace(' ', '-')}"):
            parts.html(_line(balance, line))
            if line.topic in details and line.grade != Grade.NOT_MEASURED:
                links.shortcut("Details", TOPIC_KEY, details[line.topic], line.topic)
    if own := report.findings(balance)[len(balance.flaws) :]:
        parts.bullets(map(str, own), "alea-findings")
    with parts.folded("How the grades are given"):
        parts.caption(report.GRADING)
        for line in balance.card:
            if standard := flaws.standard(balance, line.topic):
                parts.caption(f"{flaws.title(balance, line.topic)}. {standard}")


def _line(balance: Balance, line: CardLine) -> str:
    said, again = flaws.line(balance, line), report.retrial(balance, line.flaws[0]) if line.flaws else ""
    grade = f'<span class="alea-grade {line.grade.name.lower()}">{flaws.GRADES[line.grade]}</span>'
    title = parts.escaped(flaws.title(balance, line.topic))
    retrial = f'<div class="alea-retrial">{parts.escaped(again)}</div>' if again else ""
    return (
        f'<div class="alea-card-line"><div class="alea-card-topic"><b>{title}</b>{grade}</div>'
        f'<div class="alea-card-words">{parts.as_sentence(said)}{retrial}</div></div>'
    )


def show_next_steps(balance: Balance) -> None:
    if sheet.current() or not visit.viewer().is_organiser:
        return
    results, lines = balance.results, {line.topic: line for line in balance.card}
    more = _why_play_more(balance)
    has_cards = bool(lines[CARDS].flaws) and "deck" in results.manifest.rules
    if not (more or lines[SEATS].flaws or has_cards):
        return
    parts.heading("What to try next")
    if more:
        games = 4 * results.games_played if balance.is_strong_play and _is_undecided(balance) else 0
        next_steps.offer(more, results, "balance", **({"games": games} if games > USUAL_GAMES else {}))
    if lines[SEATS].flaws and balance.players == 1:
        next_steps.offer(
            "Find rules under which the player wins half", results, "search", solo_wins=_SOLO_GOAL
        )
    elif lines[SEATS].flaws:
        next_steps.offer("Find rules with even seats", results, "search", even_seats=True)
    if has_cards:
        next_steps.offer("Propose fairer points for the cards", results, "tuning")


def _is_undecided(balance: Balance) -> bool:
    """Whether more games of the same bots could change the card."""
    has_open_retrial = balance.second is not None and _has_unconfirmed(balance)
    return has_open_retrial or any(line.grade == Grade.TOO_FEW_GAMES for line in balance.card)


def _has_unconfirmed(balance: Balance) -> bool:
    tried = [balance.retrial(line.flaws[0]) for line in balance.card if line.flaws]
    return any(each and each.bot and each.outcome == Confirmation.NOT_YET for each in tried)


def _why_play_more(balance: Balance) -> str:
    has_coach = balance.results.game.coach != "random"
    if has_coach and not balance.is_strong_play:
        return "Let strong bots play these rules"
    if _is_undecided(balance):
        return "Play more games"
    if _has_unconfirmed(balance):
        return "Try the findings again with a second bot"
    lacks_skill = next(line for line in balance.card if line.topic == SKILL).grade == Grade.NOT_MEASURED
    return "Measure whether good play pays" if has_coach and lacks_skill else ""
