"""What the Deck page says about a draft: its faults, and its cards' odds against their points."""

from collections.abc import Sequence
from typing import NamedTuple

from dashboard import parts
from dashboard.charts.odds import Spot, odds_chart
from dashboard.decks.draft import Line, Verdict
from sim.games.dice216.decks.cards import DeckFault, Objective
from sim.games.dice216.odds import Price, prices
from sim.phrases import counted
from sim.reports.tables import Number

_NOTABLE_GAP = 1  # in points; whole numbers cannot keep much closer to a line
_LONGEST_LABEL = 60


class Priced(NamedTuple):
    line: Line
    card: Objective
    price: Price

    @property
    def gap(self) -> float:
        return 0 if self.price.usual_points is None else self.card.points - self.price.usual_points

    @property
    def label(self) -> str:
        label = self.card.label
        return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def priced(verdict: Verdict) -> list[Priced]:
    found = prices([card for _, card in verdict.cards])
    return [Priced(*pair, price) for pair, price in zip(verdict.cards, found, strict=True)]


def _outlier(cards: Sequence[Priced]) -> Priced | None:
    furthest = max(cards, key=lambda each: abs(each.gap))
    return furthest if abs(furthest.gap) > _NOTABLE_GAP else None


def sentence(verdict: Verdict, cards: Sequence[Priced]) -> str:
    if verdict.faults:
        return f"This deck has {counted(len(verdict.faults), 'fault')} to mend before it can be played."
    size = f"({counted(sum(each.card.copies for each in cards), 'card')}, exact odds)"
    if far := _outlier(cards):
        return (
            f"“{far.label}” is furthest from its odds: it pays {counted(far.card.points, 'point')}, where "
            f"this deck usually pays {far.price.usual_points:.1f} for a {far.price.chance:.0%} chance {size}."
        )
    if cards[0].price.usual_points is None:
        return f"This deck can be played, but has too few different odds to compare its points {size}."
    return f"Every card pays within {counted(_NOTABLE_GAP, 'point')} of the usual for its odds {size}."


def show_faults(faults: Sequence[tuple[str, DeckFault]], name: str) -> None:
    """Each with what its row is called."""
    rows = [[row, fault.column, fault.cause] for row, fault in faults]
    parts.table(["Row", "Column", "Fault"], rows, name)


def show_odds(cards: Sequence[Priced]) -> None:
    far = _outlier(cards)
    spots = [
        Spot(each.label, each.price.chance, each.card.points, each.price.usual_points, _is_like(each, far))
        for each in cards
    ]
    parts.chart(odds_chart(spots))
    parts.caption(
        "The chance is exact, for a turn that aims at the card with the best reroll and no help card. "
        "The dotted line is what this deck usually pays for it"
        + ", and the diamond is furthest from it" * bool(far)
        + ". What a card is worth in play also depends on the cards beside it, which only a run can show."
    )


def _is_like(card: Priced, other: Priced | None) -> bool:
    return other is not None and (card.price.chance, card.card.points) == (
        other.price.chance,
        other.card.points,
    )


def show_cards(cards: Sequence[Priced]) -> None:
    parts.table(
        ["Row", "Card", ">Points", ">Over the usual", ">In a turn %", ">First rolls of 216", ">Copies"],
        [
            [
                each.line.row,
                each.label,
                each.card.points,
                "" if each.price.usual_points is None else Number(each.gap, 1, is_signed=True),
                Number(100 * each.price.chance, 1),
                each.price.ways,
                each.card.copies,
            ]
            for each in cards
        ],
        "odds",
    )
