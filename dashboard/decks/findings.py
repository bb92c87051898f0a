"""What the Deck page says about a draft: its problems, and its cards' odds against their points."""

from collections.abc import Sequence
from typing import NamedTuple

from dashboard import parts
from dashboard.decks.draft import CheckedDraft, Line
from sim.for_pages.charts import Spot, odds_chart
from sim.for_pages.common import Number, Verdict, counted
from sim.for_pages.dice216 import DeckProblem, Objective, Price, prices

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


def priced(checked: CheckedDraft) -> list[Priced]:
    found = prices([card for _, card in checked.cards])
    return [Priced(*pair, price) for pair, price in zip(checked.cards, found, strict=True)]


def _outlier(cards: Sequence[Priced]) -> Priced | None:
    furthest = max(cards, key=lambda each: abs(each.gap))
    return furthest if abs(furthest.gap) > _NOTABLE_GAP else None


def verdict(checked: CheckedDraft, cards: Sequence[Priced]) -> Verdict:
    if checked.problems:
        problems = counted(len(checked.problems), "problem")
        return Verdict(f"This deck has {problems} to fix before it can be played")
    size = f"{counted(sum(each.card.copies for each in cards), 'card')}, exact odds"
    if far := _outlier(cards):
        return Verdict(
            f"“{far.label}” gives too {'many' if far.gap > 0 else 'few'} points for its odds",
            f"It gives {far.card.points:,}, and this deck usually gives {far.price.usual_points:.1f} "
            f"for a {far.price.chance:.0%} chance",
            size,
        )
    if cards[0].price.usual_points is None:
        detail = "It has too few different odds to compare their points"
        return Verdict("This deck can be played", detail, size)
    detail = f"Each is within {counted(_NOTABLE_GAP, 'point')} of what this deck usually gives for its chance"
    return Verdict("Every card's points fit its odds", detail, size)


def show_problems(problems: Sequence[tuple[str, DeckProblem]], name: str) -> None:
    """Each with what its row is called."""
    rows = [[row, problem.column, problem.cause] for row, problem in problems]
    parts.table(["Row", "Column", "Problem"], rows, name)


def show_odds(cards: Sequence[Priced]) -> None:
    far = _outlier(cards)
    spots = [
        Spot(each.label, each.price.chance, each.card.points, each.price.usual_points, _is_like(each, far))
        for each in cards
    ]
    parts.chart(odds_chart(spots))
    diamond = " The diamond is the card that is furthest from the line." if far else ""
    parts.caption(
        "The chance is that of meeting the card in one turn, with the best reroll and no help card. The "
        f"dotted line shows the points that this deck usually gives for that chance.{diamond} What a card "
        "is worth in a game also depends on the cards beside it. Only a run can show that."
    )


def _is_like(card: Priced, other: Priced | None) -> bool:
    return other is not None and card.price.chance == other.price.chance and card.gap == other.gap


def show_cards(cards: Sequence[Priced]) -> None:
    rows = []
    for each in cards:
        above = "" if each.price.usual_points is None else Number(each.gap, 1, is_signed=True)
        chance, card = Number(100 * each.price.chance, 1), each.card
        rows.append((each.line.row, each.label, card.points, above, chance, each.price.ways, card.copies))
    headings = ["Row", "Card", ">Points", ">Above usual", ">Chance %", ">First rolls of 216", ">Copies"]
    parts.table(headings, rows, "odds")
