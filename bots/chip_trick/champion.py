"""A small neural network for 12 Chip Trick, trained by self-play. `make train` makes its weights.

Training calls `observe` and `outputs_for` too, so a change to either needs new weights.
"""

import itertools
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sim import Rng, bot
from sim.games.chip_trick import View, is_red

SEATS, HAND, VALUES = 4, 4, 12
ROOMS, BANK_ROOMS, LIMITS, NEEDS = 50, 32, 35, 3

# A feature is a row of the first layer. Each kind has a block of rows.
_BLOCKS = (
    2 * VALUES,  # OWN: a chip in the bot's hand, and whether the others know it
    8 * VALUES,  # HELD: a chip, and the set of other seats that may hold it
    2 * VALUES,  # LAID: a chip on the table, in each half of the trick
    VALUES,  # TOP: the chip to beat
    2 * VALUES,  # UNDER: the first two chips under the house's stack
    SEATS * 2 * ROOMS,  # ROOM: a seat's likely distance from the limit, with four chips or with three
    SEATS * (HAND - 1) * BANK_ROOMS,  # BANK_ROOM: its bank's distance, for each size of bank
    SEATS * (HAND + 1) * NEEDS,  # BANK: the size of its bank, and the tiles that it needs
    SEATS * 3 * 3,  # HIDDEN: its red and blue chips that nobody has seen
    (SEATS + 1) * SEATS,  # TURN: who led, or that chips are being taken, and who wins
    2 * 5 * 5,  # COLOURS: the red and blue chips on the table, in each half of the trick
    NEEDS**3,  # RACE: the tiles that the first three seats need
    LIMITS,  # LIMIT
    3 * 3 * 3,  # RULES: where the house sits, `red_first`, and what becomes of a total over the limit
)
OWN, HELD, LAID, TOP, UNDER, ROOM, BANK_ROOM, BANK, HIDDEN, TURN, COLOURS, RACE, LIMIT, RULES, FEATURES = (
    itertools.accumulate(_BLOCKS, initial=0)
)
WIDTH, OUTPUTS = 128, 64
CERTAIN = 1e6  # more than any score of the network

# Each table size has a network for each family of rules. A network that learns few rules plays them better,
# so three players have six more: for the default rules, the other `red_first`, and limits from 24 to 30.
LOW_LIMITS, HIGH_LIMITS, HALVED, FAMILIES = range(4)
FIRST_HIGH_LIMIT = 24
STANDARD, FREE_TAKES, FROM_24, FROM_26, FROM_28, HALVED_FROM_24, NETWORKS = range(
    3 * FAMILIES, 3 * FAMILIES + 7
)
UNIT = 2.0**-8  # of the first layer's integers; their sums have 16 bits too
with np.load(Path(__file__).with_suffix(".npz")) as _stored:
    FIRST, SECOND, THIRD, LAST = (_stored[f"layer{index}"] for index in range(4))
# Compiled code can be kept only if each of its constant arrays is under 1 MB.
FIRST_A, FIRST_B, FIRST_C, FIRST_D, FIRST_E = np.split(FIRST, range(FAMILIES, NETWORKS, FAMILIES))


def within(number: int, lowest: int, count: int) -> int:
    """The place of a number among `count` numbers from `lowest` on, or of the nearest of them."""
    return min(max(number - lowest, 0), count - 1)


def limit_of(view: View) -> int:
    """Every total lies between 10 and 43, so limits further out all play alike."""
    return min(max(view.rules.limit, 9), 43)


def room_place(seat: int, room: int, chips: int) -> int:
    short = chips < HAND
    return (seat * 2 + short) * ROOMS + within(room, -20 if short else -28, ROOMS)


def hidden_chips(view: View, seat: int) -> tuple[int, int, int]:
    """How many red and blue chips of a hand nobody else has seen, and the total of the rest."""
    reds, blues, known = view.reds[seat] + 0, view.blues[seat] + 0, 0
    for chip in view.known[seat]:
        reds -= is_red(chip)
        blues -= not is_red(chip)
        known += chip
    return reds, blues, known


def observe(view: View, features: np.ndarray) -> tuple[int, int]:
    """Write the view's features. Returns their number, and the bot's distance from the limit."""
    seats, limit, taking = len(view.tiles), limit_of(view), int(view.taking)
    count = red_holders = blue_holders = most_tiles = 0
    for seat in range(seats):
        reds, blues, _ = hidden_chips(view, seat)
        features[count] = HIDDEN + (seat * 3 + reds) * 3 + blues
        count += 1
        red_holders |= (reds > 0) << seat
        blue_holders |= (blues > 0) << seat
        most_tiles = max(most_tiles, view.tiles[seat])

    own_total = shown = 0
    for chip in view.known[0]:
        shown |= 1 << chip
    for chip in view.hand:
        features[count] = OWN + (shown >> chip & 1) * VALUES + chip - 1
        count += 1
        own_total += chip

    unseen_reds = unseen_blues = red_total = blue_total = 0
    for chip in view.unseen:
        red = int(is_red(chip))
        features[count] = HELD + ((red_holders if red else blue_holders) >> 1) * VALUES + chip - 1
        count += 1
        unseen_reds, red_total = unseen_reds + red, red_total + red * chip
        unseen_blues, blue_total = unseen_blues + 1 - red, blue_total + (1 - red) * chip

    # A longer race is seen as one to three tiles, with the same gaps.
    goal = min(view.rules.tiles_to_win, most_tiles + NEEDS)
    race = own_room = 0
    for seat in range(seats):
        room, banked = limit, len(view.banked[seat])
        for chip in view.banked[seat]:
            room -= chip
        if 0 < banked < HAND:
            place = within(room, -1, BANK_ROOMS)
            features[count] = BANK_ROOM + (seat * (HAND - 1) + banked - 1) * BANK_ROOMS + place
            count += 1
        if seat == 0:
            room = own_room = room - own_total
        else:
            for chip in view.known[seat]:
                features[count] = HELD + (1 << seat - 1) * VALUES + chip - 1
                count += 1
            reds, blues, known = hidden_chips(view, seat)
            guess = reds * red_total / max(unseen_reds, 1) + blues * blue_total / max(unseen_blues, 1)
            room -= known + int(guess + 0.5)
        need = within(goal - view.tiles[seat], 1, NEEDS)
        race = race * NEEDS + need if seat < 3 else race
        features[count] = ROOM + room_place(seat, room, banked + view.reds[seat] + view.blues[seat])
        features[count + 1] = BANK + (seat * (HAND + 1) + banked) * NEEDS + need
        count += 2

    laid_reds = top = 0
    for top in view.table:
        features[count] = LAID + taking * VALUES + top - 1
        count += 1
        laid_reds += is_red(top)
    if top and not taking:
        features[count] = TOP + top - 1
        count += 1
    for place in range(min(len(view.house_under), 2)):
        features[count] = UNDER + place * VALUES + view.house_under[place] - 1
        count += 1
    features[count] = TURN + (SEATS if taking else view.leader) * SEATS + view.winner
    features[count + 1] = COLOURS + (taking * 5 + laid_reds) * 5 + len(view.table) - laid_reds
    features[count + 2] = RACE + race
    features[count + 3] = LIMIT + within(limit, 9, LIMITS)
    house = view.house
    features[count + 4] = RULES + (0 if house is None else house + 0) * 9 + variant_of(view)
    return count + 5, own_room


def variant_of(view: View) -> int:
    """A number for the options that are words, 0 by default. On words, `>` compiles far faster than `==`."""
    rules = view.rules
    red_first = 1 if rules.red_first > "nobody" else 2 if rules.red_first > "everyone" else 0
    return red_first * 3 + (2 if rules.over_limit > "bust" else rules.all_bust > "highest")


def outputs_for(view: View, place: int, room: int) -> tuple[int, int, int]:
    """The outputs that add up to a legal move's score: for its chip, the room it leaves and its rank."""
    chip = view.legal[place]
    if view.taking:
        return VALUES + chip - 1, 40 + within(room - chip, -8, 16), 56 + 4 * (view.winner == 0) + place
    beats = len(view.table) > 0 and chip > view.table[-1]
    return chip - 1, 24 + within(room + chip, 0, 16), 56 + 4 * beats + place


def network_for(view: View) -> int:
    rules, variant = view.rules, variant_of(view)
    if rules.players == 3 and rules.limit == 21 and variant % 3 == 0:
        return FREE_TAKES if variant else STANDARD
    if rules.players == 3 and FIRST_HIGH_LIMIT <= rules.limit <= 30 and variant in (0, 2):
        return HALVED_FROM_24 if variant else min(FROM_24 + (rules.limit - FIRST_HIGH_LIMIT) // 2, FROM_28)
    by_limit = LOW_LIMITS if rules.limit < FIRST_HIGH_LIMIT else HIGH_LIMITS
    return (rules.players - 2) * FAMILIES + (HALVED if rules.over_limit > "bust" else by_limit)


def first_layer(network: int, features: np.ndarray, count: int) -> np.ndarray:
    weights = (FIRST_A, FIRST_B, FIRST_C, FIRST_D, FIRST_E)[network // FAMILIES][network % FAMILIES]
    sums = np.empty(WIDTH, np.int16)
    for column in range(WIDTH):
        sums[column] = 0
    for place in range(count):
        row = features[place]
        for column in range(WIDTH):
            sums[column] += weights[row, column]
    return sums


def dense_layer(weights: np.ndarray) -> Callable[[int, np.ndarray, np.ndarray], np.ndarray]:
    """A layer on rectified inputs, whose sizes the compiler knows. Its last row is the bias.

    Rows are added in one order, unlike in a matrix product, so every machine gets the same bits.
    """
    height, width = weights.shape[1] - 1, weights.shape[2]
    mask = height - 1  # changes no index, as heights are powers of two, but shows that it is in range

    def layer(network: int, inputs: np.ndarray, active: np.ndarray) -> np.ndarray:
        if len(inputs) < height or len(active) < height or not 0 <= network < len(weights):
            raise IndexError  # one check here spares those in the loops
        count = 0
        for row in range(height):  # without a branch, which the processor could not predict
            active[count & mask] = row
            count += inputs[row] > 0
        outputs = np.empty(width, np.float32)
        for column in range(width):
            outputs[column] = weights[network, height, column]
        for place in range(0, count, 2):
            one, other = active[place] & mask, active[min(place + 1, count - 1)] & mask
            first, second = np.float32(inputs[one]), np.float32(inputs[other] if one != other else 0)
            for at in range(width):
                outputs[at] += first * weights[network, one, at] + second * weights[network, other, at]
        return outputs

    return layer


second_layer, third_layer, last_layer = dense_layer(SECOND), dense_layer(THIRD), dense_layer(LAST)


def surely_earns_the_tile(view: View, chip: int, room: int) -> bool:
    """At a round's last take with no chip hidden: whether no rival can come closer to the limit."""
    if chip > room or len(view.unseen) > 0 or view.rules.players == 2 or variant_of(view) % 3 == 2:
        return False  # the house and halved totals are left to the network
    for seat in range(1, len(view.tiles)):
        rivals_room, chips = limit_of(view), len(view.banked[seat]) + len(view.known[seat])
        for held in view.banked[seat]:
            rivals_room -= held
        for held in view.known[seat]:
            rivals_room -= held
        if chips == HAND and 0 <= rivals_room < room - chip:
            return False
        is_own_taken = False
        for other in view.table:
            if other == chip and not is_own_taken:
                is_own_taken = True
            elif chips < HAND and 0 <= rivals_room - other < room - chip:
                return False
    return True


@bot("chip-trick", compiled=True)
def champion(view: View, rng: Rng) -> int:
    """A neural network trained by self-play. It mixes its moves, so that they give little away."""
    features, network = np.empty(WIDTH, np.uint16), network_for(view)
    count, room = observe(view, features)
    sums = first_layer(network, features, count)
    spare = features  # used up, so the layers may work in it
    outputs = last_layer(network, third_layer(network, second_layer(network, sums, spare), spare), spare)
    best, best_score = 0, -math.inf
    # Once the round's last chips are being taken, there is nothing left to hide.
    mixes = not (view.taking and view.reds[view.winner] + view.blues[view.winner] == 0)
    for place in range(len(view.legal)):
        chip, leaves, rank = outputs_for(view, place, room)
        # Gumbel noise: the highest noisy score is a draw from the scores' softmax.
        noise = -math.log(-math.log(max(rng.random(), 1e-300))) if mixes else 0.0
        score = np.float64(outputs[chip] + outputs[leaves] + outputs[rank]) + noise
        if not mixes and surely_earns_the_tile(view, view.legal[place], room):
            score += CERTAIN
        if score > best_score:
            best, best_score = place, float(score)
    return view.legal[best]
