import json
from enum import IntEnum

import numpy as np

from sim import Rng
from sim.engine.view import Field
from sim.games import chip_trick, dice216, get_game
from tests.games.tables import dealt, play


def test_named_tuples_become_dicts_and_other_tuples_lists():
    position = dealt(get_game("chip-trick"), 3)
    chip = position.legal[0]
    plain = play(position, chip).view().as_dict()
    assert plain["history"] == [{"seat": 2, "chip": chip, "taking": False}]
    assert (plain["table"], plain["banked"], plain["house"]) == ([chip], [[], [], []], None)
    assert plain["rules"]["limit"] == 21


def test_a_made_view_and_a_movers_view_are_given_alike():
    view = dice216.make_view(dice=(1, 2, 3))
    plain = view.as_dict()
    assert plain["dice"] == [1, 2, 3]
    assert plain["pile"][0]["faces"] == list(view.pile[0].faces)
    assert dice216.sample_state(view, Rng(1)).mover_view().as_dict() == plain == json.loads(json.dumps(plain))


def test_numpys_values_and_enums_become_pythons(monkeypatch):
    values = (np.int8(3), np.bool_(True), np.float32(0.5), np.arange(2), IntEnum("Suit", "RED").RED)
    monkeypatch.setitem(chip_trick.View._fields, "winner", Field(lambda: values))
    game = get_game("chip-trick")
    view = game.view_reader(game.options().record(3)).single_view(
        {name: dealt(game, 3)[name] for name in game.row_dtype.names}
    )
    assert repr(view.as_dict()["winner"]) == "[3, True, 0.5, [0, 1], 1]"
