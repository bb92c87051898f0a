from types import SimpleNamespace

import numpy as np

from sim.games.chip_trick import chips
from tests.games.chip_trick.positions import GAME, give_hands, hands_of
from tests.games.chip_trick.referee import REDS, Referee, box
from tests.games.contract import GameContract
from tests.games.tables import as_lists, play


def listed(counts):
    return np.repeat(np.arange(13), counts).tolist()


class TestChipTrick(GameContract):
    game = GAME
    variants = (
        {},
        {"tiles_to_win": 1, "red_first": "winner"},
        {"tiles_to_win": 2, "limit": 26, "red_first": "nobody"},
        {"tiles_to_win": 2, "limit": 17, "over_limit": "halved", "all_bust": "lowest"},
        {"limit": 0, "all_bust": "lowest"},
        {"tiles_to_win": 2, "limit": 100},
    )

    def referee(self, position, options):
        luck = SimpleNamespace(hands=lambda: hands_of(position), leader=lambda: position["seat"])
        return Referee(position["players"], options, luck)

    def assert_nothing_is_lost(self, position):
        sets = [position["table"], *position["hands"], *position["banked"]]
        assert sorted(chip for own in sets for chip in chips.ascending(own)) == box(position["players"])

    def twin(self, start, moves, shuffler):
        """Other later rounds, and the dealt chips that nobody has shown change places within their colour."""
        end, twin, hands = play(start.copy(), *moves), start.copy(), hands_of(start)
        twin.state["key"] = shuffler.getrandbits(64)
        for reds in (True, False):
            places = [
                (seat, place)
                for seat, hand in enumerate(hands)
                for place, chip in enumerate(hand)
                if seat != end["seat"] and chip not in moves and (chip in REDS) == reds
            ]
            hidden = shuffler.sample([hands[seat][place] for seat, place in places], len(places))
            for (seat, place), chip in zip(places, hidden, strict=True):
                hands[seat][place] = chip
        if start["players"] == 2:
            played = sum(chip in moves for chip in hands[2])
            unplayed = [chip for chip in hands[2] if chip not in moves]
            hands[2][played:] = shuffler.sample(unplayed, len(unplayed))
        return give_hands(twin, hands)

    def for_batch(self, view):
        return super().for_batch(view) | {"rules": view.as_dict()["rules"]}

    def from_batch(self, record):
        as_they_are = (
            "taking",
            "leader",
            "winner",
            "reds",
            "blues",
            "tiles",
            "round",
            "first_leader",
        )
        events = [record[f"history_{part}"].tolist() for part in ("seat", "chip", "taking")]
        return {
            **{name: as_lists(record[name].tolist()) for name in as_they_are},
            **{name: listed(record[name]) for name in ("legal", "hand", "table", "unseen")},
            **{name: [listed(own) for own in record[name]] for name in ("banked", "known")},
            "rules": dict(zip(record["rules"].dtype.names, record["rules"].tolist(), strict=True)),
            "house": record["house"] if record["house"] > 0 else None,
            "house_under": [chip for chip in record["house_under"].tolist() if chip],
            "history": as_lists(list(zip(*events, strict=True))[: record["history_length"]]),
        }
