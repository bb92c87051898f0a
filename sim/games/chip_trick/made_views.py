"""Views of 12 Chip Trick made by hand, for the unit tests of bots."""

import functools
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.engine import bits
from sim.engine.made_views import HandMadeState, for_each_seat, impossible, number, numbers, options_of
from sim.engine.view import PlainRecord
from sim.games.chip_trick import chips
from sim.games.chip_trick.game import GAME
from sim.games.chip_trick.rules import apply, offer, takeable
from sim.games.chip_trick.state import HAND_SIZE
from sim.games.chip_trick.view import View


def make_view(
    *,
    hand: Sequence[int],
    table: Sequence[int] = (),
    taking: bool = False,
    banked: Sequence[Sequence[int]] = (),
    known: Sequence[Sequence[int]] = (),
    reds: Sequence[int] | None = None,
    tiles: Sequence[int] = (),
    round: int = 1,
    players: int = 3,
    house: int | None = None,
    rules: Mapping[str, Any] | None = None,
) -> View:
    """The view of a bot that is to move. Raises `AleaError` where the position cannot be.

    `table` is in the order of play. Per-seat arguments start with the bot, and may leave out the last
    seats. The other fields follow from the rules; `history` holds this trick alone.
    """
    options = options_of(GAME, rules)
    record = options.record(number("players", players, GAME.players[0], GAME.players[-1]))
    seats = GAME.seats(players)
    if house is not None and seats == players:
        raise impossible("the house plays only with players=2")
    own = 0 if house is None else players - number("house", house, 1, players)
    held, laid = _chips("hand", hand), _chips("table", table)
    if not 0 < len(laid) + (not taking) <= seats:
        counts = f"1 to {seats} chips to take" if taking else f"up to {seats - 1} chips before the bot plays"
        raise impossible(f"the table holds {counts}, not {len(laid)}. Change table, taking or players")
    banks, open_chips = (
        [_chips(name, each) for each in for_each_seat(name, given, seats, ())]
        for name, given in (("banked", banked), ("known", known))
    )
    if Counter(open_chips[0]) - Counter(held):
        raise impossible("known[0] lists chips that are not in the bot's hand")
    unseen = _rest_of_box(seats, [held, laid, *banks, *open_chips[1:]])

    # Where each seat that has already taken from this trick put its chip, from the winner on.
    takers = range(len(laid), seats) if taking else range(0)
    takings = [banks[seat] if seat == takers[0] else open_chips[seat] for seat in takers]
    for taken in takings:
        if not taken and unseen:
            taken.append(unseen.pop(0))
    waiting = range(len(laid)) if taking else range(seats - len(laid), seats)  # their chips are out
    sizes = [HAND_SIZE - len(banks[seat]) - (seat in waiting) for seat in range(seats)]
    _check_sizes(sizes, held, banks, open_chips, takers)

    state = _after_trick_so_far(record, own, laid, bool(taking), takings)
    hands = [held, *_other_hands(sizes, open_chips, unseen, held, reds)]
    earned = numbers("tiles", for_each_seat("tiles", tiles, seats, 0), 0, options.tiles_to_win - 1)
    for index in range(seats):
        seat, red = (own + index) % seats, _count_red(hands[index])
        state.hands[seat], state.banked[seat] = _packed(hands[index]), _packed(banks[index])
        state.known[seat], state.tiles[seat] = _packed(open_chips[index]), earned[index]
        state.reds[seat], state.blues[seat] = red, sizes[index] - red
    under = open_chips[players - own] if seats > players else []
    state.house_under = sum(chips.appended(0, place, chip) for place, chip in enumerate(under))
    state.round = number("round", round, 1, 1000)
    offer(state, PlainRecord(record), own)
    view: View = state.view()
    return view


def _chips(name: str, values: Sequence[int]) -> list[int]:
    return numbers(name, values, 1, 12)


def _packed(values: Sequence[int]) -> chips.Chips:
    return functools.reduce(chips.with_chip, values, 0)


def _count_red(values: Sequence[int]) -> int:
    return sum(map(chips.is_red, values))


def _rest_of_box(seats: int, placed: list[list[int]]) -> list[int]:
    """Red chips first."""
    box, used = Counter(chips.ascending(chips.box(seats))), Counter(itertools.chain(*placed))
    for chip in used - box:
        raise impossible(f"chip {chip} appears {used[chip]} times, but {seats} seats play with {box[chip]}")
    return sorted((box - used).elements(), key=lambda chip: not chips.is_red(chip))


def _check_sizes(
    sizes: list[int], held: list[int], banks: list[list[int]], known: list[list[int]], takers: range
) -> None:
    for seat, size in enumerate(sizes):
        if len(banks[seat]) >= HAND_SIZE + (seat in takers[:1]):
            raise impossible(f"banked[{seat}] has {len(banks[seat])} chips, so the round would be over")
        if seat and len(known[seat]) > size:
            raise impossible(f"known[{seat}] has {len(known[seat])} chips, but that seat holds {size}")
    if len(held) != sizes[0]:
        raise impossible(
            f"hand has {len(held)} chips, but with {len(banks[0])} banked the bot holds {sizes[0]} "
            "at this point. Change hand or banked[0]"
        )


def _after_trick_so_far(
    record: np.ndarray, own: int, table: list[int], taking: bool, takings: list[list[int]]
) -> Any:
    """Lets the rules play this trick, for its leader, winner and history. Hands are filled in later."""
    rules: Any = PlainRecord(record)
    for taken in itertools.product(*takings):
        state: Any = HandMadeState(GAME, record)
        trick = [*taken, *table]
        before_own = len(taken) + trick.index(max(trick)) if taking else len(trick)
        state.seat = state.leader = state.first_leader = (own - before_own) % state.seats
        for chip in trick:
            apply(state, rules, chip)
        for chip in taken:
            if not bits.has(takeable(state, rules, state.seat), chip):
                break
            apply(state, rules, chip)
        else:
            return state
    raise impossible("a seat before the bot took a blue chip while a red one lay on the table")


def _other_hands(
    sizes: list[int], known: list[list[int]], unseen: list[int], held: list[int], reds: Sequence[int] | None
) -> list[list[int]]:
    """One way in which the unseen chips may lie. The view shows only its colours."""
    hands = [held, *map(list, known[1:])]
    others = range(1, len(hands))
    wanted = None if reds is None else numbers("reds", reds, 0, HAND_SIZE)
    for chip in unseen:
        with_room = [seat for seat in others if len(hands[seat]) < sizes[seat]]
        shares = dict(enumerate(wanted or ()))
        hands[min(with_room, key=lambda seat: _count_red(hands[seat]) - shares.get(seat, 0))].append(chip)
    if wanted not in (None, possible := [_count_red(hand) for hand in hands]):
        raise impossible(f"reds={tuple(wanted or ())} does not fit the chips; {tuple(possible)} would")
    return hands[1:]


def arguments_of(view: View) -> dict[str, Any]:
    """For `make_view`, to make this view again. The caller adds the table's size and rules."""
    trick = view.history[len(view.history) - len(view.table) :]
    table = view.table if view.taking else tuple(event.chip for event in trick)
    fields = {
        name: getattr(view, name) for name in ("taking", "banked", "known", "reds", "tiles", "round", "house")
    }
    return {"hand": view.hand, "table": table, **fields}


def move_in_code(view: View, move: int) -> tuple[str, list[str]]:
    """As a test would write it, with the helpers that it needs."""
    return str(move), []
