"""Sampled hands, against a count of every deal that could have led to the view."""

import itertools
from collections import Counter

import pytest

from sim import Rng
from sim.games.chip_trick import chips, is_red, make_view, sample_state
from tests.games.chip_trick.positions import GAME, table
from tests.games.tables import assert_drawn_evenly, dealt, play, random_moves


def pairs_from(box, seats):
    """Every way to give each seat two of these chips. Equal chips count as different ones."""
    if not seats:
        yield ()
    for picked in itertools.combinations(range(len(box)), 2) if seats else ():
        left = [chip for at, chip in enumerate(box) if at not in picked]
        yield from (([box[at] for at in picked], *others) for others in pairs_from(left, seats - 1))


def hands_after(deal, view):
    """None where the history cannot follow from this deal. The house's hand is its stack."""
    hands, was_taking = [list(hand) for hand in deal], False
    for seat, chip, taking in view.history:
        if not taking:
            if chip not in (hands[seat][:1] if seat == view.house else hands[seat]):
                return None
            hands[seat].remove(chip)
        elif was_taking:
            hands[seat].append(chip)
        was_taking = taking
    return tuple(tuple(hand if seat == view.house else sorted(hand)) for seat, hand in enumerate(hands))


def possible_hands(view, own_deal):
    seats, found = len(view.tiles), Counter()
    box = list((Counter(chips.ascending(chips.box(seats))) - Counter(own_deal)).elements())
    colours = ([chip for chip in box if is_red(chip) == red] for red in (True, False))
    for reds, blues in itertools.product(*(pairs_from(colour, seats - 1) for colour in colours)):
        hands = [own_deal, *(red + blue for red, blue in zip(reds, blues, strict=True))]
        orders = [itertools.permutations(h) if seat == view.house else [h] for seat, h in enumerate(hands)]
        found.update(filter(None, (hands_after(deal, view) for deal in itertools.product(*orders))))
    return found


def sampled_hands(view, rng):
    record = sample_state(view, rng)._record
    hands = [chips.ascending(hand) for hand in record.hands[: record.seats]]
    if view.house is not None:
        top = tuple(filter(None, chips.lined_up(record.house_top, 4)))
        assert sorted(top + view.house_under) == list(hands[2])
        hands[2] = top + view.house_under
    return tuple(hands[record.seat :] + hands[: record.seat])


def assert_sampled_as_dealt(view, own_deal):
    possible, rng = possible_hands(view, own_deal), Rng(1)
    count = max(2000, 6 * possible.total() // min(possible.values()))
    draws = [sampled_hands(view, rng) for _ in range(count)]
    assert set(draws) <= set(possible)
    if len(possible) > 1:
        assert_drawn_evenly(draws, possible)


@pytest.mark.parametrize(
    ("players", "moves"), [(2, 2), (2, 7), (2, 13), (3, 0), (3, 4), (3, 12), (4, 11), (4, 17), (4, 22)]
)
def test_every_deal_that_fits_the_history_is_equally_likely(players, moves):
    position = dealt(GAME, players, deal=moves)
    deal = [list(chips.ascending(hand)) for hand in position["hands"]]
    for made, _ in enumerate(random_moves(position, moves)):
        if made >= moves and position["seat"] < players:
            break
    assert_sampled_as_dealt(position.view(), deal[position["seat"]])


def test_a_seat_that_has_shown_a_chip_is_half_as_likely_to_hold_its_twin():
    position = table([5, 6, 1, 2], [9, 4, 3, 10], [9, 7, 3, 11], [4, 8, 10, 12], leader=1)
    assert_sampled_as_dealt(play(position, 9, 7, 8).view(), [5, 6, 1, 2])
    rng = Rng(2)
    holders = [[9 in hand for hand in sampled_hands(position.view(), rng)].index(True) for _ in range(500)]
    assert_drawn_evenly(holders, {1: 1, 2: 2, 3: 2})


def test_playing_a_chip_that_it_took_shows_nothing_of_a_seats_deal():
    position = table([5, 6, 1, 12], [9, 4, 3, 10], [9, 7, 3, 11], [4, 8, 10, 2])
    play(position, *(12, 10, 7, 2), *(7, 2, 10, 12), *(1, 2, 10, 12), 1)
    assert_sampled_as_dealt(position.view(), [5, 6, 1, 12])


def test_later_rounds_are_dealt_anew_from_a_view_made_by_hand():
    view, rng, hands = make_view(hand=(1, 4, 9, 12)), Rng(3), []
    for _ in range(100):
        state = sample_state(view, rng)
        state.finish_round(Rng(0))
        hands.append(tuple(filter(is_red, state.mover_view().hand)))
    assert_drawn_evenly(hands, dict.fromkeys(itertools.combinations(range(4, 10), 2), 1))
