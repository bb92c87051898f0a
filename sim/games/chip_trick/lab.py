"""What the tallies of 12 Chip Trick say."""

from collections.abc import Callable, Iterator
from functools import partial

from sim.games.chip_trick import chips
from sim.games.chip_trick.options import Options
from sim.games.chip_trick.state import HAND_SIZE
from sim.phrases import counted
from sim.stats.findings import Finding, Question, shows, weight_of
from sim.stats.tallies import Reading, Tallies

Hand = tuple[tuple[int, ...], tuple[int, ...]]  # its red chips and its blue ones

# Deals are meant to differ, so it takes more for a hand to be remarkable than for the lead.
_NOTABLE_LEAD, _NOTABLE_CHIP, _NOTABLE_HAND = 1.2, 1.5, 2.5
_ORDINALS = ("first", "second", "third", "fourth")


def hands(tallies: Tallies) -> dict[Hand, Reading]:
    """The tile rate of each starting hand."""
    found = {}
    for line, rate in tallies.shares("hand_tile").items():
        hand = chips.lined_up(line, HAND_SIZE)
        reds = tuple(filter(chips.is_red, hand))
        found[reds, tuple(chip for chip in hand if chip not in reds)] = rate
    return found


def hand_name(hand: Hand) -> str:
    return "red {} {} with blue {} {}".format(*hand[0], *hand[1])


def order_name(place: int) -> str:
    return f"plays {_ORDINALS[place]}" if place else "leads"


def leaders_edge(tallies: Tallies) -> Reading | None:
    """The tile rate of a round's first leader, less that of any seat."""
    leading, usual = tallies.shares("order_tile").get(0), tallies.share("tile")
    return leading.less(usual) if leading and usual else None


def questions(tallies: Tallies, options: Options, players: int) -> list[Question]:
    kinds = (
        ("order_tile", "leader", _NOTABLE_LEAD, lambda place: f"A seat that {order_name(place)} in a round"),
        ("chip_tile", "chip", _NOTABLE_CHIP, lambda chip: f"A seat that is dealt chip {chip}"),
        ("hand_tile", "hand", _NOTABLE_HAND, _dealt),
    )
    return [Question(len(tallies.cells(kind[0])) + 1, partial(_most_unusual, *kind)) for kind in kinds]


def _dealt(line: int) -> str:
    return "A seat that is dealt {} {} {} {}".format(*chips.lined_up(line, HAND_SIZE))


def _most_unusual(
    measure: str, topic: str, notable: float, who: Callable[[int], str], tallies: Tallies
) -> Iterator[Finding]:
    if not (usual := tallies.share("tile")) or not usual.value:
        return
    rates = tallies.shares(measure)
    clear = {b: gap for b, rate in rates.items() if shows(gap := rate.less(usual))}
    if clear:
        b, gap = max(clear.items(), key=lambda item: abs(item[1].value))
        size, way = (gap, "more") if gap.value > 0 else (gap.times(-1), "less")
        sentence = f"{who(b)} earns a tile {size.percent} points {way} often than the average seat"
        weight = weight_of(rates[b].value / usual.value, notable)
        yield Finding(topic, f"{sentence} ({counted(gap.occasions, 'such round')}).", weight)
