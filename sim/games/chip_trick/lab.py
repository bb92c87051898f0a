"""What the tallies of 12 Chip Trick say."""

from collections.abc import Iterator, Sequence
from typing import cast

from sim.estimate import Estimate
from sim.games.chip_trick import chips
from sim.games.chip_trick.options import Options
from sim.games.chip_trick.state import HAND_SIZE
from sim.phrases import Verdict, counted, percent
from sim.stats.grading import CARDS, LUCK, Effect, Limits
from sim.stats.tallies import Tallies

Hand = tuple[tuple[int, ...], tuple[int, ...]]  # its red chips and its blue ones

# Of a chance of a tile, against the average. Deals are meant to differ, so a hand may stand out most.
_KINDS = {
    "hand_tile": (LUCK, Limits(1, 1.5, 2.5)),
    "order_tile": (LUCK, Limits(1, 1.2, 1.5)),
    "chip_tile": (CARDS, Limits(1, 1.25, 1.5)),
}
EXAMINED = tuple(_KINDS)
TITLES = {CARDS: "Chips"}
STANDARDS = {
    LUCK: "A starting hand is worth a look if it earns a tile 1.5 times as often as the average, or "
    "that much less often, and a problem from 2.5 times. For a place in the first trick, the limits are 1.2 "
    "and 1.5.",
    CARDS: "A chip is worth a look if starting hands with it earn a tile 1.25 times as often as the average, "
    "or that much less often, and a problem from 1.5 times.",
}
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
    return "red {} and {}, blue {} and {}".format(*hand[0], *hand[1])


def order_name(place: int) -> str:
    return f"plays {_ORDINALS[place]}" if place else "leads"


def effects(tallies: Tallies, options: Options, players: int) -> Iterator[Effect]:
    if not (usual := tallies.share("tile")) or not usual.value:
        return
    for kind, (topic, limits) in _KINDS.items():
        for which, rate in tallies.shares(kind).items():
            for way in (limits, limits.mirrored()):
                yield Effect(topic, kind, which, rate.over(usual), way, (rate, usual))


def _who(effect: Effect) -> str:
    which = cast(int, effect.which)
    if effect.kind == "order_tile":
        return f"the seat that {order_name(which)} in a round"
    if effect.kind == "chip_tile":
        return f"a hand with the {which}"
    return "the hand {}, {}, {}, {}".format(*chips.lined_up(which, HAND_SIZE))


def flaw(effect: Effect, options: Options) -> Verdict:
    rate, usual = effect.rates
    wins = f"wins {'more' if rate.value > usual.value else 'less'} often than others"
    if rate.is_beyond(_RARELY, 1 - _RARELY):
        wins = "almost always wins" if rate.value > 0.5 else "almost never wins"
    thing = "seat" if effect.kind == "order_tile" else "hand"
    detail = (
        f"It earns a tile in {percent(rate)} of its rounds, against {percent(usual)} for an average {thing}"
    )
    return Verdict(f"{_who(effect).capitalize()} {wins}", detail, counted(rate.occasions, "round"))


def calm(topic: str, effects: Sequence[Effect], options: Options) -> Verdict:
    """For a topic that is fine."""
    own = [effect for effect in effects if effect.kind != "order_tile"]
    best, worst = (pick(own, key=lambda effect: effect.size.value) for pick in (max, min))
    detail = (
        f"At best, {_who(best)} earns a tile in {percent(best.rates[0])} of its rounds. "
        f"At worst, {_who(worst)} does in {percent(worst.rates[0])}"
    )
    sample = f"{best.rates[0].occasions:,} and {counted(worst.rates[0].occasions, 'round')}"
    headline = "Every starting hand has a real chance" if topic == LUCK else "No single chip decides a round"
    return Verdict(headline, detail, sample)
