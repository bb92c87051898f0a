"""Imagines what a seat cannot see in 12 Chip Trick. Every deal that agrees with its row is equally likely."""

from sim.engine import bits
from sim.engine.chance import below, rest, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.games.chip_trick import chips
from sim.games.chip_trick.rules import has_house, shuffled
from sim.games.chip_trick.view import unseen_chips

_SEAT_BITS = 16


@compiled_apart
def imagine(state: Record, rules: Record, key: int) -> None:
    state.key = word(key, 0)
    unseen = unseen_chips(state.hand, state.table, state.banked, state.known, state.seat, state.seats)
    shown = shown_from_deal(state) if state.seats == 4 else 0
    attempt = 1
    while not deal_unseen(state, unseen, shown, word(key, attempt)):
        attempt += 1


@compiled_apart
def shown_from_deal(state: Record) -> int:
    """For each seat, a bit for each value that it has played and must have been dealt."""
    shown, was_taking = 0, False
    for seat in range(state.seats):
        state.hands[seat] = 0  # for now, the chips that it took and may still hold
    for index in range(state.events):
        event = state.history[index]
        seat, chip, taking = (event >> 4) & 3, event & 15, event >> 6 == 1
        if not taking:
            shown |= (not bits.has(state.hands[seat], chip)) << _SEAT_BITS * seat + chip
            state.hands[seat] = chips.without_chip(state.hands[seat], chip)
        elif was_taking:  # a trick's first take is banked
            state.hands[seat] = chips.with_chip(state.hands[seat], chip)
        was_taking = taking
    return shown


@compilable
def deal_unseen(state: Record, unseen: int, shown: int, luck: int) -> bool:
    """Fill the other hands, colour by colour. False where this attempt must be dropped.

    Two chips of one value lie with two given seats in two ways, but with one seat in only one way.
    So half of the attempts that give a seat the twin of a chip from its own deal are dropped.
    """
    ways = 1
    for seat in range(state.seats):
        hand = state.hand + 0 if seat == state.seat else state.known[seat] + 0
        while bits.count(hand) < state.reds[seat] + state.blues[seat]:
            lacks_red = bits.count(chips.reds(hand)) < state.reds[seat]
            colour = chips.reds(unseen) if lacks_red else chips.blues(unseen)
            chip = chips.any_chip(colour, below(luck, bits.count(colour)))
            luck = rest(luck, bits.count(colour))
            unseen, hand = chips.without_chip(unseen, chip), chips.with_chip(hand, chip)
            ways <<= bits.has(shown, _SEAT_BITS * seat + chip)
        state.hands[seat] = hand
    if not has_house(state):
        return below(luck, ways) == 0
    house = state.players
    state.house_top = shuffled(chips.without(state.hands[house], state.known[house]), luck)
    shows_its_top = state.seat == house and not state.taking and state.house_top != 0
    return not shows_its_top or bits.has(state.legal, chips.in_line(state.house_top, 0))
