"""What the tallies of 12 Chip Trick say."""

from collections.abc import Callable, Iterator
from functools import partial

from sim.estimate import Estimate
from sim.games.chip_trick import chips
from sim.games.chip_trick.options import Options
from sim.games.chip_trick.state import HAND_SIZE
from sim.phrases import Verdict, counted, percent
from sim.stats.findings import Finding, Question, shows, weight_of
from sim.stats.tallies import Tallies

Hand = tuple[tuple[int, ...], tuple[int, ...]]  # its red chips and its blue ones

# Deals are meant to differ, so it takes more for a hand to be remarkable than for the lead.
_NOTABLE_LEAD, _NOTABLE_CHIP, _NOTABLE_HAND = 1.2, 1.5, 2.5
_RARELY = 0.05
_ORDINALS = ("first", "second", "third", "fourth")


def hands(tallies: Tallies) -> dict[Hand, Estimate]:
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


def leaders_edge(tallies: Tallies) -> Estimate | None:
    """The tile rate of a round's first leader, less that of any seat."""
    leading, usual = tallies.shares("order_tile").get(0), tallies.share("tile")
    return leading.less(usual) if leading and usual else None


def questions(tallies: Tallies, options: Options, players: int) -> list[Question]:
    kinds = (
        ("order_tile", "seat", _NOTABLE_LEAD, lambda place: f"The seat that {order_name(place)} in a round"),
        ("chip_tile", "hand", _NOTABLE_CHIP, lambda chip: f"A hand with chip {chip}"),
        ("hand_tile", "hand", _NOTABLE_HAND, _hand_in_line),
    )
    return [Question(len(tallies.cells(kind[0])) + 1, partial(_most_unusual, *kind)) for kind in kinds]


def _hand_in_line(line: int) -> str:
    return "The hand {}, {}, {}, {}".format(*chips.lined_up(line, HAND_SIZE))


def _most_unusual(
    measure: str, thing: str, notable: float, who: Callable[[int], str], tallies: Tallies
) -> Iterator[Finding]:
    if not (usual := tallies.share("tile")) or not usual.value:
        return
    if clear := {b: rate for b, rate in tallies.shares(measure).items() if shows(rate.less(usual))}:
        b, rate = max(clear.items(), key=lambda item: abs(item[1].value - usual.value))
        weight = weight_of(rate.value / usual.value, notable)
        detail = (
            f"It earns a tile in {percent(rate)} of its rounds, "
            f"against {percent(usual)} for an average {thing}"
        )
        verdict = Verdict(f"{who(b)} {_wins(rate, usual)}", detail, counted(rate.occasions, "round"))
        yield Finding(measure, verdict, weight)


def _wins(rate: Estimate, usual: Estimate) -> str:
    if rate.is_beyond(_RARELY, 1 - _RARELY):
        return "almost always wins" if rate.value > 0.5 else "almost never wins"
    way = "more" if rate.value > usual.value else "less"
    is_slight = weight_of(rate.value / usual.value, _NOTABLE_LEAD) < 1
    return f"wins slightly {way} often than others" if is_slight else f"wins {way} often than others"
