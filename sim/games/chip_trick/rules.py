"""The rules of 12 Chip Trick. docs/chip-trick.md gives them in words."""

from sim.engine import bits
from sim.engine.chance import below, rest, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.engine.seats import clockwise
from sim.games.chip_trick import chips
from sim.games.chip_trick.chips import Chips, Line
from sim.games.chip_trick.state import EVERYONE, HAND_SIZE, WINNER

_FIRST_LEAD = 0  # its place in the deal's chance; a round's place is its number


@compiled_apart
def start(state: Record, rules: Record, key: int) -> None:
    state.key, state.players, state.seats = key, rules.players, rules.seats
    if has_house(state):
        state.first_leader = below(word(key, _FIRST_LEAD), state.seats)
    deal(state)
    offer(state, rules, state.leader)


@compilable
def has_house(state: Record) -> bool:
    return state.seats > state.players


@compiled_apart
def deal(state: Record) -> None:
    """Begin a round: two red and two blue chips for each seat, and the house's in a shuffled stack."""
    state.round += 1
    luck = word(state.key, state.round)
    left = chips.box(state.seats)
    for seat in range(state.seats):
        hand = 0
        for place in range(HAND_SIZE):
            colour = chips.reds(left) if place < 2 else chips.blues(left)
            choices = bits.count(colour)
            chip = chips.any_chip(colour, below(luck, choices))
            luck = rest(luck, choices)
            left, hand = chips.without_chip(left, chip), chips.with_chip(hand, chip)
        state.hands[seat], state.banked[seat], state.known[seat] = hand, 0, 0
        state.reds[seat], state.blues[seat] = 2, 2
    if has_house(state):
        state.house_top, state.house_under = shuffled(state.hands[state.players], luck), 0
    state.leader, state.events = state.first_leader, 0


@compilable
def shuffled(stack: Chips, luck: int) -> Line:
    line, size = 0, bits.count(stack)
    for place in range(size):
        chip = chips.any_chip(stack, below(luck, size - place))
        luck = rest(luck, size - place)
        stack, line = chips.without_chip(stack, chip), chips.appended(line, place, chip)
    return line


@compilable
def takeable(state: Record, rules: Record, seat: int) -> Chips:
    """Red chips must be taken before blue ones."""
    bound = (rules.red_first == EVERYONE) | ((rules.red_first == WINNER) & (seat == state.winner))
    red = chips.reds(state.table)
    return red if bound & (red != 0) else state.table


@compilable
def offer(state: Record, rules: Record, seat: int) -> None:
    """Give the move to `seat`. The house plays its top chip and takes the lowest that it may."""
    state.seat, state.hand = seat, state.hands[bits.natural(seat)]
    state.legal = chips.values(takeable(state, rules, seat) if state.taking else state.hand)
    if seat == state.players:
        top = chips.in_line(state.house_top if state.house_top else state.house_under, 0)
        state.legal = 1 << (bits.lowest(state.legal) if state.taking else top)


@compilable
def event(seat: int, chip: int, taking: bool) -> int:
    return chip | seat << 4 | taking << 6


@compiled_apart
def apply(state: Record, rules: Record, chip: int) -> None:
    seat = bits.natural(state.seat)
    state.history[bits.natural(state.events)] = event(seat, chip, state.taking)
    state.events += 1
    following = clockwise(seat, 1, state.seats)
    if not state.taking:
        play(state, seat, chip)
        if following == state.leader:
            state.taking, following = True, state.winner
    else:
        take(state, seat, chip)
        if not state.table:
            state.taking, state.leader, state.highest = False, state.winner, 0
            if not state.hands[state.winner]:
                end_round(state, rules)
                return
            following = state.leader
    offer(state, rules, following)


@compiled_apart
def end_round(state: Record, rules: Record) -> None:
    award_tiles(state, rules)
    if seats_at_goal(state, rules):
        state.legal = 0
    else:
        state.first_leader = clockwise(state.first_leader, 1, state.seats)
        deal(state)
        offer(state, rules, state.leader)


@compilable
def play(state: Record, seat: int, chip: int) -> None:
    state.hands[seat] = chips.without_chip(state.hands[seat], chip)
    state.known[seat] = chips.without_chip(state.known[seat], chip)
    count_colour(state, seat, chip, -1)
    state.table = chips.with_chip(state.table, chip)
    # Of equal chips, the first wins. Arithmetic, since the processor cannot predict this branch.
    state.winner += (chip > state.highest) * (seat - state.winner)
    state.highest = max(chip, state.highest)
    if seat == state.players:
        if state.house_top:
            state.house_top = chips.without_first(state.house_top)
        else:
            state.house_under = chips.without_first(state.house_under)


@compilable
def take(state: Record, seat: int, chip: int) -> None:
    state.table = chips.without_chip(state.table, chip)
    if seat == state.winner:
        state.banked[seat] = chips.with_chip(state.banked[seat], chip)
        return
    if seat == state.players:
        state.house_under = chips.appended(state.house_under, bits.count(state.known[seat]), chip)
    state.hands[seat] = chips.with_chip(state.hands[seat], chip)
    state.known[seat] = chips.with_chip(state.known[seat], chip)
    count_colour(state, seat, chip, 1)


@compilable
def count_colour(state: Record, seat: int, chip: int, change: int) -> None:
    red = chips.is_red(chip) * change
    state.reds[seat] += red
    state.blues[seat] += change - red


@compilable
def total(state: Record, seat: int) -> int:
    return chips.total(state.hands[seat]) + chips.total(state.banked[seat])


@compilable
def standing(points: int, rules: Record) -> int:
    """The higher, the better: any total within the limit beats any that is bust, unless those count half."""
    if rules.halved:
        return 2 * points if points <= rules.limit else points
    if points <= rules.limit:
        return 200 + points
    return 100 - points if rules.lowest_bust_wins else points


@compiled_apart
def award_tiles(state: Record, rules: Record) -> None:
    best, earners = 0, 0
    for seat in range(state.seats):
        own = standing(total(state, seat), rules)
        earners = (earners if own <= best else 0) | (own >= best) << seat
        best = max(best, own)
    for seat in range(state.seats):
        state.tiles[seat] += bits.has(earners, seat)


@compilable
def seats_at_goal(state: Record, rules: Record) -> int:
    seats = 0
    for seat in range(state.seats):
        seats |= (state.tiles[seat] >= rules.tiles_to_win) << seat
    return seats


@compilable
def winners(state: Record, rules: Record) -> int:
    house = 1 << state.players
    players_at_goal = seats_at_goal(state, rules) & ~house
    if players_at_goal:
        return players_at_goal
    if state.tiles[0] == state.tiles[1]:
        return house
    return 1 if state.tiles[0] > state.tiles[1] else 2


@compilable
def score(state: Record, seat: int) -> int:
    return state.tiles[seat]
