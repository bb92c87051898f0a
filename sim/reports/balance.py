"""What the balance lab found, in words."""

from collections.abc import Iterator

from sim.phrases import Verdict, counted, listed
from sim.reports import seats
from sim.stats.findings import FEWEST_DEALS, Finding
from sim.stats.seating import SeatGap, widest_gap
from sim.studies.balance.analysis import Balance

CERTAINTY = "These findings have wider ranges than the tables, so that it is 99% certain that all are true."
_MOST_NAMED = 7


def findings(balance: Balance, *, with_seats: bool = True) -> list[Verdict]:
    """The most important first."""
    return [said for _, said in _with_topics(balance, with_seats)]


def findings_as_json(balance: Balance) -> list[dict[str, str]]:
    return [{"topic": topic, "sentence": str(said)} for topic, said in _with_topics(balance, with_seats=True)]


def _with_topics(balance: Balance, with_seats: bool) -> Iterator[tuple[str, Verdict]]:
    for each in balance.findings:
        if isinstance(each, Finding):
            said = each.verdict
            yield each.topic, said if isinstance(said, Verdict) else Verdict(said.rstrip("."))
        elif isinstance(each, SeatGap) and with_seats:
            yield "seats", seats.uneven(each, balance.bots_keep_their_seats)


def verdict(balance: Balance) -> Verdict:
    if found := findings(balance):
        return found[0]
    if balance.has_many_forfeits:
        return Verdict("Too many games were forfeited to tell whether the game is fair")
    games = counted(balance.results.games_played, "game")
    if not balance.sample or balance.sample.deals < FEWEST_DEALS:
        detail = f"That takes at least {FEWEST_DEALS} deals"
        return Verdict("There are too few games to tell whether the game is fair", detail, games)
    if balance.seats_are_comparable and (widest := widest_gap(balance.tallies, balance.players)):
        return Verdict("Nothing is clearly unfair", seats.even(widest).headline, games)
    return Verdict("Nothing is clearly unfair", sample=games)


def forfeits_warning(balance: Balance) -> str:
    return (
        f"Bots forfeited {balance.forfeits:,} times in {balance.results.stored_shards.deals:,} deals. "
        "Those deals are left out, so short games count too much, and findings about the play are not shown. "
        "Play again without the faulty bots."
    )


def who_played(balance: Balance) -> str:
    labels = balance.results.manifest.labels
    field = listed(labels, _MOST_NAMED)
    return f"{balance.bot}, in games between {field}" if balance.bot and len(labels) > 1 else field
