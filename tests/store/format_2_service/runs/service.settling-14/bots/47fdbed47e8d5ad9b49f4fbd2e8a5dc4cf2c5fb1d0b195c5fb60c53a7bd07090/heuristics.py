"""Two bots for 12 Chip Trick that follow rules of thumb."""

from sim import Rng, bot
from sim.games.chip_trick import View, is_red

WORTH_SHEDDING = 6

# What `planner` holds against a play, in the points of a chip.
WINNING = 16  # the winner takes first, so gets a red chip, and can never shed it
BUST = 4
KEEPING_RED = 4  # a red chip on the table is one that another seat may have to take


def own_total(view: View) -> int:
    total = 0
    for chip in view.hand:
        total += chip
    for chip in view.banked[0]:
        total += chip
    return total


def best_take(view: View) -> int:
    """The lowest chip, unless this take ends the round: then the highest that is not bust."""
    best = view.legal[0]
    if not view.hand:
        room = view.rules.limit - own_total(view)
        for chip in view.legal:
            if chip <= room or best > room:
                best = chip
    return best


@bot("chip-trick", compiled=True)
def ducker(view: View, rng: Rng) -> int:
    """Sheds a high chip that will not win the trick, else its highest. Collects low ones."""
    if view.taking:
        return best_take(view)
    best, top = view.legal[-1], view.table[-1] if view.table else 9
    for chip in view.legal:
        if WORTH_SHEDDING <= chip <= top:
            best = chip
    return best


def likely_play(view: View, seat: int) -> int:
    """A guess at the highest chip in a seat's hand."""
    best, hidden_reds, hidden_blues = 0, view.reds[seat], view.blues[seat]
    for chip in view.known[seat]:
        best = chip
        hidden_reds -= is_red(chip)
        hidden_blues -= not is_red(chip)
    for chip in view.unseen:
        if hidden_reds if is_red(chip) else hidden_blues:
            best = max(best, chip)
    return best


def appeal(chip: int) -> int:
    """Chips leave the table in the order of this number: red before blue, low before high."""
    return chip if is_red(chip) else chip + 100


def taken_at(turn: int, chips: tuple[int, int, int, int]) -> int:
    """The chip that the taker at `turn` gets, from 0 for the winner. A 0 in `chips` is an empty place."""
    found = 0
    for chip in chips:
        ahead = 0
        for other in chips:
            ahead += other > 0 and appeal(other) < appeal(chip)
        if chip and ahead <= turn and (not found or appeal(chip) > appeal(found)):
            found = chip
    return found


def others_play(view: View, seat: int) -> int:
    """What another seat has played to this trick, or is likely to; 0 where there is no such seat."""
    seats = len(view.tiles)
    if seat >= seats:
        return 0
    return view.history[seat - seats].chip if 0 < view.leader <= seat else likely_play(view, seat)


@bot("chip-trick", compiled=True)
def planner(view: View, rng: Rng) -> int:
    """Guesses the rest of the trick, and trades a high chip for a low one without winning it."""
    if view.taking:
        return best_take(view)
    seats, total, limit = len(view.tiles), own_total(view), view.rules.limit
    others = (others_play(view, 1), others_play(view, 2), others_play(view, 3))
    top = max(others)
    rival = 1 if others[0] == top else 2 if others[1] == top else 3
    caution = 3 if view.leader == 1 else 1  # the last to play has nothing to guess
    best, least = 0, 1000
    for chip in view.legal:
        wins = chip > top or (chip == top and not 0 < view.leader <= rival)
        back = taken_at(0 if wins else seats - rival, (chip, others[0], others[1], others[2]))
        risk = caution * (back + BUST * (total - chip + back > limit))
        cost = risk - chip + WINNING * wins + KEEPING_RED * (not is_red(chip))
        if cost <= least:
            best, least = chip, cost
    return best
