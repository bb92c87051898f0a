"""What holds for any game, beyond `alea check-game`. Subclass `GameContract`, and fill in its first part."""

import os
import random
from itertools import islice
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sim.errors import AleaError
from sim.game_folders import all_games
from sim.games import get_game
from sim.studies.game_check.checking import check_game
from tests.games.tables import as_lists, dealt, fields, play, random_moves

SEEDS = st.integers(0, 2**32)


def game_in(folder):
    """The game in a folder outside `sim/games`. Other tests go on without it."""
    with mock.patch.dict(os.environ, ALEA_GAMES=str(folder)):
        (name,) = (name for name, found in all_games().items() if found == str(folder.resolve()))
        return get_game(name)


class GameContract:
    game = None
    variants = ({},)  # rule options; each is played at every table size
    games = 2  # for each variant and table size, against the referee
    not_in_batches = frozenset()  # fields of the view

    def referee(self, position, options):
        """Independent rules that read their luck from `position`: `legal()`, `view()`, `play(move)`,
        `seat`, `round`, `scores` and `winners`."""
        raise NotImplementedError

    def assert_nothing_is_lost(self, position):
        raise NotImplementedError

    def twin(self, start, moves, shuffler):
        """Another start, from which `moves` would look the same to the seat that is then to move."""
        raise NotImplementedError

    def from_batch(self, record):
        """One record of `batch_views`, as the fields that `for_batch` gives. Not every game has them."""
        raise NotImplementedError

    def for_batch(self, view):
        return {name: value for name, value in fields(view).items() if name not in self.not_in_batches}

    @pytest.fixture(autouse=True)
    def _named(self, monkeypatch):
        if self.game.name not in all_games():
            monkeypatch.setenv("ALEA_GAMES", str(self.game.folder))

    def pytest_generate_tests(self, metafunc):
        if "players" in metafunc.fixturenames:
            metafunc.parametrize("players", self.game.players)

    def __init_subclass__(cls):
        if not cls.game.has_batch_views:
            cls.test_batch_views_say_what_plain_views_say = None

    def any_start(self, data):
        players, variant = (
            data.draw(st.sampled_from(self.game.players)),
            data.draw(st.sampled_from(self.variants)),
        )
        return dealt(self.game, players, data.draw(SEEDS), **variant), self.game.options(**variant)

    def test_every_option_is_among_the_variants(self):
        assert {name for variant in self.variants for name in variant} == set(self.game.options.rule_fields())

    def test_engine_agrees_with_the_referee_at_every_move(self, players):
        for number, variant in enumerate(self.variants):
            for deal in range(number * self.games, (number + 1) * self.games):
                position = dealt(self.game, players, deal, **variant)
                referee, choices = self.referee(position, self.game.options(**variant)), random.Random(deal)
                while position.legal:
                    assert (position["seat"], list(position.legal)) == (referee.seat, referee.legal())
                    if referee.seat < players:
                        assert fields(position.view()) == as_lists(referee.view())
                    move = choices.choice(position.legal)
                    position.play(move)
                    referee.play(move)
                    assert (list(position.scores), position.round) == (referee.scores, referee.round)
                assert list(position.winners) == referee.winners

    def test_it_passes_alea_check_game(self):
        check = check_game(self.game, self.variants)
        assert (check.failed, check.problem) == ("", "")

    def test_batch_views_say_what_plain_views_say(self, players):
        for variant in self.variants:
            position = dealt(self.game, players, **variant)
            seen = [
                position.row() for _ in islice(random_moves(position, 0), 150) if position["seat"] < players
            ]
            rows = np.frombuffer(b"".join(row.tobytes() for row in seen), self.game.row_dtype)
            records, views = (
                self.game.batch_views(rows, position.rules),
                self.game.views(rows, position.rules),
            )
            for record, view in zip(records, views, strict=True):
                assert self.from_batch(record) == self.for_batch(view)

    def test_a_view_is_read_only_and_prints_every_field(self):
        view = dealt(self.game, self.game.default_players).view()
        for name in view._fields:
            assert f"{name}={getattr(view, name)!r}" in repr(view)
            hash(getattr(view, name))  # only what cannot change has a hash
            with pytest.raises(AttributeError):
                setattr(view, name, None)

    def test_a_view_gives_every_field_as_plain_json(self):
        position = dealt(self.game, self.game.default_players)
        for _ in islice(random_moves(position, 0), 20):
            plain = position.view().as_dict()
            assert list(plain) == list(self.game.view._fields)
            assert repr(as_lists(plain)) == repr(plain)

    def test_other_table_sizes_are_refused(self):
        for players in (self.game.players[0] - 1, self.game.players[-1] + 1):
            with pytest.raises(AleaError, match=f"not {players}"):
                self.game.options().record(players)

    def test_pieces_are_conserved(self):
        @given(st.data())
        def check(data):
            position, _ = self.any_start(data)
            for _ in islice(random_moves(position, data.draw(SEEDS)), 200):
                self.assert_nothing_is_lost(position)

        check()

    def test_what_a_seat_cannot_know_changes_neither_its_view_nor_its_row(self):
        @given(st.data())
        def check(data):
            start, _ = self.any_start(data)
            moves = list(islice(random_moves(start.copy(), data.draw(SEEDS)), data.draw(st.integers(0, 16))))
            position = play(start.copy(), *moves)
            assume(position.legal and position["seat"] < position["players"])
            other = play(self.twin(start, moves, random.Random(data.draw(SEEDS))), *moves)
            assume(other.state.tobytes() != position.state.tobytes())
            assert other.row().tobytes() == position.row().tobytes()
            assert fields(other.view()) == fields(position.view())

        check()
