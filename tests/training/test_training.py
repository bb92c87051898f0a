import numpy as np
import pytest

from bots.chip_trick import champion
from sim.engine.sample import sample_rows
from sim.games.chip_trick.game import GAME
from sim.players.builtin import builtin_decision, inline_policy
from training import weights
from training.__main__ import main
from training.imitation import imitate
from training.learning import CRITIC_SIZES, POLICY_SIZES, Course, draw_rules, learn
from training.matches import NetworkPolicy, chances_of, win_share
from training.network import Network
from training.probe import respond
from training.rounds import ROUNDS, Tables
from training.sights import sights_of
from training.stakes import stakes, win_chances

RULES = GAME.options().record(3)


def untrained(rng):
    return Network.untrained(POLICY_SIZES, rng), Network.untrained(CRITIC_SIZES, rng, peeks=True)


def test_the_gradient_is_the_slope_of_the_outputs():
    rng = np.random.default_rng(0)
    network, sights, picks = untrained(rng)[0], sights_of(sample_rows(GAME, RULES, 3, 8), RULES), np.arange(8)
    slope = rng.normal(size=(8, champion.OUTPUTS)).astype(np.float32)
    network.forward(sights, picks)
    network.backward(sights, picks, slope)
    for layer, found in zip(network.layers, network.slopes, strict=True):
        nudge, losses = 1e-3 * found / np.linalg.norm(found), []
        for change in (nudge, -2 * nudge):
            layer += change
            losses.append((network.forward(sights, picks) * slope).sum(dtype=np.float64))
        layer += nudge
        assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(np.linalg.norm(found), rel=0.03)


def test_a_seat_would_rather_lose_the_tile_to_the_last_than_to_the_leader():
    standings, rewards = stakes(3)
    own = rewards[standings.tolist().index([1, 2, 0]), 0]
    assert own[0b001] > own[0b100] > own[0b010]
    assert own[0b001] - own[0b010] == pytest.approx(1)


def test_the_house_hands_its_win_to_the_player_with_more_tiles():
    assert win_chances(2, (2, 1, 3)).tolist() == [1, 0, 0]
    assert win_chances(2, (1, 1, 3)).tolist() == [0, 0, 1]


@pytest.mark.parametrize("players", GAME.players)
def test_only_the_critic_gets_the_features_of_hidden_chips(players):
    rng = np.random.default_rng(0)
    tables = Tables(players, rng)
    count, _ = tables.play(draw_rules(Course(players, 1, varied=1), rng), *untrained(rng))
    sights = tables.sights[:count]
    places = np.arange(sights["features"].shape[1])
    public, used = places < sights["public"][:, None], places < sights["count"][:, None]
    assert count > 8 * ROUNDS
    assert sights["count"].max() <= len(places)
    assert sights["features"][public].max() < champion.FEATURES <= sights["features"][used & ~public].min()
    assert sights["features"][used].max() < CRITIC_SIZES[0]


def test_a_short_self_play_beats_random_play():
    rng = np.random.default_rng(0)
    policy, critic = untrained(rng)
    learn(Course(players=3, batches=10, rate=0.01), policy, critic, rng)
    share = win_share(NetworkPolicy(policy, RULES), inline_policy(GAME, "random"), RULES, 100, "test")
    assert share.value - share.margin > 0.5


@pytest.mark.long
def test_one_seed_gives_one_file_of_weights(tmp_path):
    for name in ("first", "again"):
        main(seed=5, effort=1e-6, out=tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "again").read_bytes()
    assert weights.load(3, tmp_path / "first").layers[0].any()


@pytest.mark.parametrize(
    ("number", "players", "options"),
    [
        (champion.STANDARD, 3, {}),
        (0, 2, {}),
        (champion.FROM_26, 3, {"limit": 27}),
        (8, 4, {"over_limit": "halved"}),
    ],
)
def test_the_bot_draws_its_moves_with_the_chances_of_its_network(number, players, options):
    rules = GAME.options(**options).record(players)
    rows, bot = sample_rows(GAME, rules, players, 50), builtin_decision(GAME, "champion")
    sights, rng = sights_of(rows, rules), np.random.default_rng(0)
    expected = chances_of(weights.load(number).forward(sights, np.arange(len(rows))), sights)
    for index, view in enumerate(GAME.views(rows, rules)):
        moves = [bot.call(rows, index, rules, key) for key in rng.integers(2**64, size=400, dtype=np.uint64)]
        found = [moves.count(move) / len(moves) for move in view.legal]
        chances = expected[index, : len(found)]
        if view.taking and len(view.banked[view.winner]) + (len(view.table) == len(view.tiles)) == 4:
            assert found[chances.argmax()] == 1  # in a round's last takes it does not mix
        else:
            assert found == pytest.approx(chances, abs=0.12)
    assert (expected.max(axis=1) < 0.8).any()


@pytest.mark.long
def test_a_response_finds_the_faults_of_a_predictable_bot():
    rng, target = np.random.default_rng(0), inline_policy(GAME, "planner")
    mimic, agreement = imitate(target, weights.load(champion.STANDARD), RULES, 1000, rng)
    response = respond(mimic, Course(players=3, batches=20, critic_first=8), rng)
    before = win_share(inline_policy(GAME, "champion"), target, RULES, 700, "test")
    after = win_share(NetworkPolicy(response, RULES, greedy=True), target, RULES, 700, "test")
    assert agreement > 0.85
    assert after.value - after.margin > before.value
