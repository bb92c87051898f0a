"""What a seat may know in 12 Chip Trick."""

from typing import Any, NamedTuple

from sim.engine import bits
from sim.engine import view as base
from sim.engine.compilable import compilable, memoised
from sim.engine.extras import HasExtra, with_extra
from sim.engine.game import Record
from sim.engine.seats import clockwise, house_seen_from, per_seat, seen_from
from sim.engine.sequence import Items, sequence
from sim.engine.view import Field
from sim.games.chip_trick import chips
from sim.games.chip_trick.state import RED_FIRST


class _Unpacked(NamedTuple):
    players: int
    tiles_to_win: int
    limit: int
    all_bust: str
    red_first: str


class Rules(HasExtra, _Unpacked):
    """Bots unpack it into five names, so `over_limit` is only an attribute."""

    _extra = "over_limit"
    over_limit: str = "bust"


class Event(NamedTuple):
    seat: int  # as in per-seat fields: 0 is the bot itself
    chip: int
    taking: bool


@memoised
def event_of(code: int, seat: int, seats: int) -> Event:
    return Event(seen_from(seat, (code >> 4) & 3, seats), code & 15, code >> 6 == 1)


@compilable
def _event_at(source: tuple[Any, int, int], index: int) -> Event:
    history, seat, seats = source
    return event_of(history[index], seat, seats)


@compilable
def _chips_of_seat(source: tuple[Any, int, int], index: int) -> Items[int]:
    sets, seat, seats = source
    return chips.ascending(sets[clockwise(seat, index, seats)] + 0)


@compilable
def unseen_chips(hand: int, table: int, banked: Any, known: Any, seat: int, seats: int) -> int:
    left = chips.without(chips.without(chips.box(seats), hand), table)
    for other in range(seats):
        left = chips.without(left, banked[other])
        if other != seat:
            left = chips.without(left, known[other])
    return left


def _legal(legal: int) -> Items[int]:
    """The values of the chips that may be played or taken, ascending."""
    return bits.members(legal)


def _hand(hand: int) -> Items[int]:
    """The chips in the bot's hand, ascending."""
    return chips.ascending(hand)


def _taking(taking: bool) -> bool:
    """False while chips are played to the trick, true while they are taken back."""
    return taking


def _table(table: int) -> Items[int]:
    """The chips on the table, ascending. `history` has their order."""
    return chips.ascending(table)


def _leader(leader: int, seat: int, seats: int) -> int:
    """Who led this trick."""
    return seen_from(seat, leader, seats)


def _winner(winner: int, table: int, seat: int, seats: int) -> int:
    """Who won this trick, or is winning it so far; 0 when the bot leads."""
    return seen_from(seat, winner, seats) if table else 0


def _unseen(hand: int, table: int, banked: Any, known: Any, seat: int, seats: int) -> Items[int]:
    """The chips in other hands whose place the bot does not know, ascending."""
    return chips.ascending(unseen_chips(hand, table, banked, known, seat, seats))


def _banked(banked: Any, seat: int, seats: int) -> Items[Items[int]]:
    """Per seat, the chips banked this round, ascending."""
    return sequence(_chips_of_seat, (banked, seat, seats), seats)


def _known(known: Any, seat: int, seats: int) -> Items[Items[int]]:
    """Per seat, the chips that everyone knows to be in its hand, ascending."""
    return sequence(_chips_of_seat, (known, seat, seats), seats)


def _reds(reds: Any, seat: int, seats: int) -> Items[int]:
    """Per seat, how many red chips are in its hand."""
    return per_seat(reds, seat, seats)


def _blues(blues: Any, seat: int, seats: int) -> Items[int]:
    """Per seat, how many blue chips are in its hand."""
    return per_seat(blues, seat, seats)


def _tiles(tiles: Any, seat: int, seats: int) -> Items[int]:
    """Per seat, the tiles earned."""
    return per_seat(tiles, seat, seats)


def _round(round: int) -> int:
    """The round's number, from 1."""
    return round


def _first_leader(first_leader: int, seat: int, seats: int) -> int:
    """Who led this round's first trick. The next seat leads the next round."""
    return seen_from(seat, first_leader, seats)


def _house(seat: int, players: int, seats: int) -> int | None:
    """Where the house sits, or None."""
    return house_seen_from(seat, players, seats)


def _house_under(house_under: int, known: Any, players: int, seats: int) -> Items[int]:
    """The chips that went under the house's stack, in the order in which it will play them."""
    return chips.lined_up(house_under, bits.count(known[players]) if seats > players else 0)


def _history(history: Any, events: int, seat: int, seats: int) -> Items[Event]:
    """Every play and take of this round, in order."""
    return sequence(_event_at, (history, seat, seats), events)


def _rules(rules: Record) -> Rules:
    """The number of players and the rule options."""
    all_bust = "lowest" if rules.lowest_bust_wins else "highest"
    unpacked = Rules(
        rules.players + 0, rules.tiles_to_win + 0, rules.limit + 0, all_bust, RED_FIRST[rules.red_first]
    )
    return with_extra(unpacked, "halved" if rules.halved else "bust")


class View(base.View):
    """Seats are counted from the bot: 0 is itself, 1 the next seat clockwise."""

    __slots__ = ()
    legal = Field(_legal)
    hand = Field(_hand)
    taking = Field(_taking)
    table = Field(_table)
    leader = Field(_leader)
    winner = Field(_winner)
    unseen = Field(_unseen)
    banked = Field(_banked)
    known = Field(_known)
    reds = Field(_reds)
    blues = Field(_blues)
    tiles = Field(_tiles)
    round = Field(_round)
    first_leader = Field(_first_leader)
    house = Field(_house)
    house_under = Field(_house_under)
    history = Field(_history)
    rules = Field(_rules)
