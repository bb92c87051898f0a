"""The forward model, in both games. What it may imagine is tested with each game's rules."""

import functools
import hashlib
import itertools
from pathlib import Path

import numpy as np
import pytest
from numba.core.runtime import _nrt_python, rtsys

import sim
from sim import AleaError, Rng
from sim.engine.jit import decisions, machine_code
from sim.engine.model import sample_state
from sim.engine.position import Position
from sim.games import game_names, get_game
from tests.bots.test_builtins import VARIANTS
from tests.games.tables import dealt, fields, random_moves

pytestmark = pytest.mark.parametrize("name", game_names())


def positions(name, every):
    """From all stages of games at every table size, under all sorts of rules."""
    game = get_game(name)
    tables = list(itertools.product(game.players, VARIANTS[name]))
    for deal, (players, variant) in enumerate(tables):
        position = dealt(game, players, deal, **variant)
        for _ in itertools.islice(random_moves(position, deal), deal % every, 4 * every, every):
            yield position.copy()


def in_the_engine(state, like):
    record = np.zeros(1, like.game.state_dtype)
    for column, value in vars(state._record).items():
        record[column][0] = value
    return Position(like.game, like.rules, record)


def test_a_sampled_state_shows_the_view_that_it_came_from(name):
    for position in positions(name, 11):
        view = position.view()
        state = sample_state(view, Rng(1))
        assert fields(state.mover_view()) == fields(view)
        assert fields(sample_state(state.mover_view(), Rng(2)).mover_view()) == fields(view)
        assert (state.seat, state.legal, state.round, state.over) == (0, view.legal, view.round, False)
        assert not any(state.wins)


def test_a_state_goes_on_as_the_engine_would(name):
    for position in list(positions(name, 17))[::5]:
        state, own, seats = sample_state(position.view(), Rng(3)), position["seat"], position["seats"]
        twin = in_the_engine(state, position)
        for move in itertools.islice(random_moves(twin, 4), 300):
            assert (state.legal, state.round) == (twin.legal, twin.round)
            assert (state.seat + own) % seats == twin["seat"]
            state.apply(move)
            last = state.copy()
        assert last.scores == twin.scores[own:] + twin.scores[:own]
        if not twin.legal:
            shares = [((own + at) % seats in twin.winners) / len(twin.winners) for at in range(seats)]
            assert (last.over, list(last.wins)) == (True, shares)


def test_copies_and_views_stay_as_they_were(name):
    state = sample_state(dealt(get_game(name), 2).view(), Rng(5))
    copy, view, before = state.copy(), state.mover_view(), fields(state.mover_view())
    state.finish_round(Rng(6))
    assert state.round == 2
    assert fields(view) == fields(copy.mover_view()) == before
    copy.finish_round(Rng(6))
    assert fields(copy.mover_view()) == fields(state.mover_view())


@pytest.mark.parametrize("move", [-1, 16, 64, 10**30, 2.0, True, None, "2"])
def test_an_illegal_move_raises_and_changes_nothing(name, move):
    state = sample_state(dealt(get_game(name), 3).view(), Rng(5))
    before = fields(state.mover_view())
    with pytest.raises(AleaError, match=r"not a legal move.*Pick one of"):
        state.apply(move)
    with pytest.raises(AleaError, match="not a legal move"):
        state.finish_game(Rng(1), lambda view, rng: move)
    assert fields(state.mover_view()) == before


def test_a_finished_game_has_no_move_and_no_view(name):
    state = sample_state(dealt(get_game(name), 3).view(), Rng(5))
    state.finish_game(Rng(1))
    assert (state.over, state.legal, sum(state.wins)) == (True, (), pytest.approx(1))
    for call in (state.mover_view, lambda: state.apply(1)):
        with pytest.raises(AleaError, match="game is over"):
            call()


def by_history(view, rng):
    return view.legal[(len(view.history) + rng.randrange(2)) % len(view.legal)]


def imagined_history(view, rng):
    """Outlives its state and its view, also when it is joined."""
    state = sample_state(view, rng)
    state.apply(rng.choice(state.legal))
    history = (sample_state(view, rng) if state.over else state).mover_view().history
    return history[-3:] + history[:1]


def probe(view, rng):
    """A number that depends on every call of the model. Some decisions try a bad move first."""
    state = sample_state(view, rng)
    if len(view.history) % 5 == 1:
        state.apply(rng.choice((-1, 63, 64 + view.legal[0], 1 << 40)))
    history, first, scores = imagined_history(view, rng), state.mover_view(), state.scores
    other = state.copy()
    state.finish_round(rng)
    found = state.round + 3 * state.seat * (not state.over)
    for _ in range(20):
        if not other.over:
            other = sample_state(other.mover_view(), rng)
            other.apply(other.legal[-1])
    state.finish_game(rng, by_history)
    for event in history:
        found = 7 * found + event.seat
    for seat in range(len(scores)):
        found = (7 * found + scores[seat] + 2 * state.scores[seat] + int(60 * state.wins[seat])) % 10**9
    return found + len(first.history) + first.legal[0] + other.scores[0]


@functools.cache
def compiled_probe(name):
    unique = f"probe_{name.replace('-', '_')}_{hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]}"
    return decisions.Decision(
        machine_code.kept(unique, lambda: decisions.compile_decision(probe, get_game(name), unique).code)
    )


def answer(call, *arguments):
    try:
        return call(*arguments)
    except AleaError:
        return "refused"


def test_compiled_code_agrees_with_plain_and_never_reads_the_true_state(name):
    """The engine shows a built-in bot its row in place, with the hidden fields right behind it."""
    answers = []
    for index, position in enumerate(list(positions(name, 17))[::3]):
        key = Rng(index)._key
        answers.append(answer(probe, position.view(), Rng._keyed(key)))
        for record in (position.row(), position.state):
            assert answer(compiled_probe(name).call, record, 0, position.rules, key) == answers[-1]
    assert 0 < answers.count("refused") < len(answers) / 2


def test_compiled_code_frees_every_state_and_view(name):
    position, call = dealt(get_game(name), 3), compiled_probe(name).call
    _nrt_python.memsys_enable_stats()
    try:
        before = rtsys.get_allocation_stats()
        call(position.row(), 0, position.rules, 1)
        after = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert after.alloc - before.alloc == after.free - before.free > 40


PLAIN_BOT = """\
import sys
from sim import bot
from {package} import sample_state

@bot("{name}")
def dreamer(view, rng):
    state = sample_state(view, rng)
    state.finish_round(rng)
    assert "numba" not in sys.modules
    return view.legal[state.scores[0] % len(view.legal)]
"""


def test_a_confined_plain_bot_uses_it_without_numba(name, tmp_path):
    (tmp_path / "dreamer.py").write_text(PLAIN_BOT.format(name=name, package=get_game(name).package))
    run = sim.run(name, [tmp_path / "dreamer.py", "random"], games=2, seed=1, workers=0, results=tmp_path)
    assert run.leaderboard()["faults"].to_list() == [0, 0]
