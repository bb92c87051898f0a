import numpy as np

from sim.games.dice216 import help_card_of, is_help, meets
from sim.games.dice216.dice import unpacked
from sim.games.dice216.moves import help_card
from tests.games.contract import GameContract
from tests.games.dice216.positions import GAME, card, deck, easy, hard, help_deck, offer_again
from tests.games.dice216.referee import Referee
from tests.games.tables import as_lists, play

SMALL = deck(
    *(card("rolls", 1, 1, 2, 6, 3, 3, copies=2), card("contains", 2, 2, copies=2), card("pair", points=0)),
    *(easy(4, copies=6), hard(1000), card("excludes", 1, 2, points=4, copies=3)),
)
MANY_HELPERS = help_deck(*[("add", 1), ("reroll_one", 0), ("reroll_all", 0), ("flip", 0)] * 19)


class Luck:
    def __init__(self, position):
        self.position = position

    def dice(self):
        return unpacked(self.position["dice"])

    def card(self, slot):
        return self.position["display"][slot]

    def new_help(self, seat, hand):
        held = enumerate(self.position["hands"][seat])
        return next(help_card(number) for number, copies in held if copies > hand.count(help_card(number)))


class Test216(GameContract):
    game = GAME
    variants = (
        {},
        {"target": 30, "perfect_bonus": 0, "display": 1, "starting_help": 5},
        {"target": 40, "perfect_bonus": 9, "display": 8, "starting_help": 1},
        {"deck": SMALL, "target": 5000, "help_deck": help_deck(("set", 6), ("reroll_one", 0))},
        {"deck": SMALL, "display": 8, "help_deck": help_deck(), "target": 5000},
        {"deck": deck(easy(3, copies=4))},
        {"deck": deck(hard(2, copies=1000)), "max_rounds": 1},
        {"deck": deck(hard(2, copies=9)), "help_deck": MANY_HELPERS, "starting_help": 12, "max_rounds": 1},
    )
    not_in_batches = frozenset({"help_deck"})

    def referee(self, position, options):
        return Referee(position["players"], options, Luck(position))

    def assert_nothing_is_lost(self, position):
        state, rules = position.state[0], position.rules[0]
        helpers = state["hands"].sum(axis=0) + state["help_pile"] + state["discards"]
        assert helpers.tolist() == rules["help_copies"].tolist()
        assert state["hands"].sum(axis=1).tolist() == state["help_counts"].tolist()
        in_pile = np.flatnonzero(np.unpackbits(state["pile"].view(np.uint8), bitorder="little")).tolist()
        shown = [number for slot, number in enumerate(position["display"]) if state["filled"] >> slot & 1]
        assert len({*in_pile, *shown}) == state["pile_size"] + len(shown)
        if not rules["perfect_bonus"]:  # then the scores are the cards that are gone
            assert state["scores"].sum() == rules["points"].sum() - rules["points"][in_pile + shown].sum()

    def twin(self, start, moves, shuffler):
        """The undrawn objectives lie in another order, and others hold each other's unplayed help cards."""
        end, twin = play(start.copy(), *moves), start.copy()
        depth, hands = twin.state["depth"][0], twin.state["hands"][0]
        undrawn = [shown.number for shown in end.view().pile]
        deeper = shuffler.sample((depth[undrawn] >> 10).tolist(), len(undrawn))
        depth[undrawn] = [(place + 1) << 10 | number for place, number in zip(deeper, undrawn, strict=True)]
        played = {help_card_of(move).number for move in moves if is_help(move)}
        held = [
            (seat, number)
            for (seat, number), copies in np.ndenumerate(hands)
            if seat != end["seat"] and number not in played
            for _ in range(copies)
        ]
        for (seat, old), (_, new) in zip(held, shuffler.sample(held, len(held)), strict=True):
            hands[seat, old] -= 1
            hands[seat, new] += 1
        return offer_again(twin)

    def for_batch(self, view):
        display = [
            [card.slot, card.number, card.points, meets(view.dice, card), card.rolls] for card in view.display
        ]
        return {**super().for_batch(view), "display": display, "pile": [card.number for card in view.pile]}

    def from_batch(self, record):
        as_they_are = ("dice", "can_reroll", "perfect", "scores", "help_counts", "round", "seat", "rules")
        events = [record[f"history_{part}"].tolist() for part in ("seat", "move", "dice", "points")]
        slots = [record[f"display_{part}"].tolist() for part in ("number", "points", "met", "rolls")]
        return {
            **{name: as_lists(record[name].tolist()) for name in as_they_are},
            **{name: np.flatnonzero(record[name]).tolist() for name in ("legal", "pile")},
            **{
                name: [list(help_card(number)) for number in np.repeat(range(13), record[name]).tolist()]
                for name in ("help_cards", "help_discards")
            },
            "display": [
                [slot, *shown] for slot, shown in enumerate(zip(*slots, strict=True)) if shown[0] >= 0
            ],
            "house": record["house"] if record["house"] > 0 else None,
            "history": as_lists(list(zip(*events, strict=True))[: record["history_length"]]),
        }
