"""What a seat may know in 216."""

from typing import Any, NamedTuple

from sim.engine import bits
from sim.engine import view as base
from sim.engine.compilable import compilable, memoised
from sim.engine.game import Record
from sim.engine.seats import house_seen_from, per_seat, seen_from
from sim.engine.sequence import Items, sequence
from sim.engine.view import Field
from sim.games.dice216.dice import Dice, face, unpacked
from sim.games.dice216.kinds import KIND_NAMES
from sim.games.dice216.moves import HELP_CARDS, Card, HelpCard, help_card


class Rules(NamedTuple):
    players: int
    target: int
    perfect_bonus: int
    display: int
    starting_help: int
    max_rounds: int


class Event(NamedTuple):
    seat: int  # as in per-seat fields: 0 is the bot itself
    move: int
    dice: Dice  # before the move; zeros for the house
    points: int  # scored by the move, with any bonus


@memoised
def card_of(rules: Record, number: int, slot: int) -> Card:
    faces = rules.faces[number] + 0
    listed = sequence(face, faces, (faces > 0) + (faces >= 1 << 3) + (faces >= 1 << 6))
    # `min` proves the index sound, so that a compiled bot pays for the kind only if it reads it.
    kind = KIND_NAMES[min(bits.natural(rules.kind[number]), len(KIND_NAMES) - 1)]
    total = rules.total[number] + 0
    return Card(rules.points[number] + 0, kind, listed, total, slot, number, rules.rolls[number])


@compilable
def _displayed(source: tuple[Any, int, Record], index: int) -> Card:
    display, filled, rules = source
    slot = index if filled & (filled + 1) == 0 else bits.nth(filled, index)
    return card_of(rules, bits.natural(display[bits.natural(slot)]), slot)


@compilable
def _in_pile(source: tuple[Any, Record], index: int) -> Card:
    pile, rules = source
    group = 0
    while index >= bits.count(pile[group]):
        index -= bits.count(pile[group])
        group += 1
    return card_of(rules, 32 * group + bits.nth(pile[group] & 0xFFFFFFFF, index), -1)


@compilable
def _counted_card(counts: Any, index: int) -> HelpCard:
    number = 0
    while index >= counts[number]:
        index -= counts[number]
        number += 1
    return help_card(number)


@compilable
def _help_cards_counted(counts: Any) -> Items[HelpCard]:
    length = 0
    for number in range(HELP_CARDS):
        length += counts[number]
    return sequence(_counted_card, counts, length)


@memoised
def event_of(code: int, seat: int, seats: int) -> Event:
    return Event(seen_from(seat, code & 7, seats), (code >> 3) & 63, unpacked(code >> 9), code >> 18)


@compilable
def _event_at(source: tuple[Any, int, int], index: int) -> Event:
    history, seat, seats = source
    return event_of(history[index], seat, seats)


def _legal(legal: int) -> Items[int]:
    """The legal moves, ascending."""
    return bits.members(legal)


def _dice(dice: int) -> Dice:
    """The three faces, ascending."""
    return unpacked(dice)


def _can_reroll(untouched: bool) -> bool:
    """Whether the free reroll is still there. Playing a help card gives it up."""
    return untouched


def _perfect(untouched: bool) -> bool:
    """Whether a claim now would be perfect."""
    return untouched


def _display(display: Any, filled: int, rules: Record) -> Items[Card]:
    """The face-up objectives, by slot. Empty slots are left out."""
    return sequence(_displayed, (display, filled, rules), bits.count(filled))


def _help_cards(hand: Any) -> Items[HelpCard]:
    """The bot's help cards."""
    return _help_cards_counted(hand)


def _help_discards(discards: Any) -> Items[HelpCard]:
    """The help cards played since the help pile was last rebuilt."""
    return _help_cards_counted(discards)


def _help_deck(rules: Record) -> Items[HelpCard]:
    """All help cards in the game, wherever they are."""
    return _help_cards_counted(rules.help_copies)


def _pile(pile: Any, pile_size: int, rules: Record) -> Items[Card]:
    """The objectives still in the pile, in the order of the deck's list."""
    return sequence(_in_pile, (pile, rules), pile_size)


def _scores(scores: Any, seat: int, seats: int) -> Items[int]:
    """Per seat, the points."""
    return per_seat(scores, seat, seats)


def _help_counts(help_counts: Any, seat: int, seats: int) -> Items[int]:
    """Per seat, how many help cards it holds."""
    return per_seat(help_counts, seat, seats)


def _round(round: int) -> int:
    """The round's number, from 1."""
    return round


def _seat(seat: int) -> int:
    """The bot's place in the order of turns: 0 starts each round."""
    return seat


def _house(seat: int, players: int, seats: int) -> int | None:
    """Where the house sits, or None."""
    return house_seen_from(seat, players, seats)


def _history(history: Any, events: int, seat: int, seats: int) -> Items[Event]:
    """The moves of this round, in order; the latest 48 if there were more."""
    return sequence(_event_at, (history, seat, seats), events)


def _rules(rules: Record) -> Rules:
    """The number of players and the rule options."""
    return Rules(
        rules.players, rules.target, rules.perfect_bonus, rules.display, rules.starting_help, rules.max_rounds
    )


class View(base.View):
    """Seats are counted from the bot: 0 is itself, 1 the next seat clockwise."""

    __slots__ = ()
    legal = Field(_legal)
    dice = Field(_dice)
    can_reroll = Field(_can_reroll)
    perfect = Field(_perfect)
    display = Field(_display)
    help_cards = Field(_help_cards)
    help_discards = Field(_help_discards)
    help_deck = Field(_help_deck)
    pile = Field(_pile)
    scores = Field(_scores)
    help_counts = Field(_help_counts)
    round = Field(_round)
    seat = Field(_seat)
    house = Field(_house)
    history = Field(_history)
    rules = Field(_rules)
