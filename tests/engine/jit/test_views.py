"""Each probe is compiled once, and answers real rows both compiled and plain."""

import pytest

from sim import Rng
from sim.engine.jit.decisions import compile_decision
from sim.engine.sample import sample_rows
from sim.games import get_game

pytestmark = pytest.mark.slow


def folded(numbers):
    result = 1
    for number in numbers:
        result = (result * 31 + number + 2) % 1_000_003
    return result


def cards(items):
    return folded(
        [
            folded((card.points, len(card.kind), folded(card.faces), card.total, card.slot, card.number))
            + card.rolls % 1009
            for card in items
        ]
    )


def helps(items):
    return folded([folded((len(card.kind), card.value, card.number)) for card in items])


def chip_trick_fields(view, rng):
    rules, house = view.rules, view.house
    players, _, _, _, red_first = rules
    return (
        folded(view.legal),
        folded(view.hand),
        int(view.taking),
        folded(view.table),
        view.leader,
        view.winner,
        folded(view.unseen),
        folded(view.reds),
        folded(view.blues),
        folded(view.tiles),
        view.round,
        view.first_leader,
        -1 if house is None else house + 0,
        folded(view.house_under),
        folded([folded(chips) for chips in view.banked]),
        folded([folded(chips) for chips in view.known]),
        folded([event.seat + 4 * event.chip + 64 * event.taking for event in view.history]),
        rules.players,
        rules.tiles_to_win,
        rules.limit,
        len(rules.all_bust),
        len(rules.red_first),
        len(rules.over_limit) + 10 * (rules.over_limit == "halved"),
        players + len(red_first) + len(rules) + rules[2],
    )


def dice216_fields(view, rng):
    house = view.house
    return (
        folded(view.legal),
        folded(view.dice),
        int(view.can_reroll),
        int(view.perfect),
        cards(view.display),
        helps(view.help_cards),
        helps(view.help_discards),
        helps(view.help_deck),
        cards(view.pile),
        folded(view.scores),
        folded(view.help_counts),
        view.round,
        view.seat,
        folded(view.rules),
        -1 if house is None else house + 0,
        folded([folded((each.seat, each.move, folded(each.dice), each.points)) for each in view.history]),
    )


def sequences(view, rng):
    legal, table, even = view.legal, view.table, (2, 2, 2, 2)
    return (
        len(table),
        legal[1],
        legal[-2],
        folded(legal[1:]),
        folded(table[::-1]),
        folded(view.unseen[-4:9:2]),
        int(4 in table),
        int(5 not in table),
        min(legal),
        max(legal),
        sum(table),
        sum(legal, 3),
        folded(sorted(view.reds)),
        view.reds.count(2),
        legal.index(legal[-1]),
        1 if table else 0,
        int(legal == view.hand),
        int(table == ()),
        int(even != view.reds),
        folded(view.hand + view.banked[0] + (7,)),
        int(any(view.tiles)),
        int(all(view.blues)),
        max(table, default=-1),
        max(legal, key=remainder),
        min(table, key=lambda chip: -chip, default=0),
        folded(reversed(legal)),
        len(set(view.unseen)),
        folded(list(table)),
        int(all([chip > 3 for chip in legal])),  # noqa: C419
    )


def remainder(chip):
    return chip % 3


def draws(view, rng):
    order = [0, 1, 2, 3, 4]
    first = (int(rng.random() * 2**30), rng.randrange(1000), rng.choice(view.legal))
    rng.shuffle(order)
    return (*first, folded(order), rng.randrange(7))


@pytest.mark.parametrize(
    ("name", "probe", "tables"),
    [
        ("chip-trick", chip_trick_fields, (2, 4)),
        ("216", dice216_fields, (1, 5)),
        ("chip-trick", sequences, (4,)),
        ("chip-trick", draws, (3,)),
    ],
)
def test_compiled_code_reads_what_plain_code_does(name, probe, tables):
    def decide(view, rng):
        return folded(probe(view, rng))

    game = get_game(name)
    decision = compile_decision(decide, game, f"probe_{probe.__name__}")
    for players in tables:
        rules = game.options().record(players)
        rows = sample_rows(game, rules, players, 200)
        for index, view in enumerate(game.views(rows, rules)):
            key = index * 0x9E3779B97F4A7C15 % 2**63
            assert decision.call(rows, index, rules, key) == decide(view, Rng._keyed(key)), view


@pytest.mark.parametrize(("name", "probe"), [("chip-trick", chip_trick_fields), ("216", dice216_fields)])
def test_the_probes_read_every_field(name, probe):
    assert set(get_game(name).view._fields) <= set(probe.__code__.co_names)
