"""The Gymnasium environments play the engine's own games, at any number side by side."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import sim
from sim.engine.play import Fixtures, play_games
from sim.engine.sample import sample_rows
from sim.games import game_names, get_game
from sim.learning.observations import Observer
from sim.pettingzoo import observations
from sim.players.builtin import inline_policy
from sim.tournament.schedule import Trial
from tests.games.chip_trick.positions import table
from tests.games.tables import wins
from tests.support.bot_files import CAREFUL, now_and_then, write_bot

TABLES = [(name, players) for name in game_names() for players in get_game(name).players]
UNUSUAL = {
    "chip-trick": {"limit": 60, "tiles_to_win": 2, "all_bust": "lowest", "red_first": "nobody"},
    "216": {"target": 900, "display": 8, "starting_help": 2, "perfect_bonus": 7, "max_rounds": 70},
}
FUSSY_CLASS = """\
from sim import bot
@bot("chip-trick")
class fussy:
    def __init__(self):
        self.seen = []
    def see(self, event):
        self.seen.append(event)
    def __call__(self, view, rng):
        assert view.round == 1 + sum(hasattr(event, "tiles") for event in self.seen)
        assert view.round > 1 or tuple(self.seen) == view.history
        return min(view.legal) if view.taking else max(view.legal)
"""


def lowest(seen):
    return seen["action_mask"].argmax(axis=-1)


def endings(envs, games, seed=5):
    """By game: the learner's seat, its reward and its score, for a learner that makes the lowest move."""
    (seen, _), found = envs.reset(seed=seed), {}
    while not found.keys() >= set(range(games)):
        seen, rewards, is_over, is_cut, info = envs.step(lowest(seen))
        assert not np.any([*is_cut, *info["illegal_action"], *rewards[~is_over]])
        for at in np.flatnonzero(is_over):
            found[info["game"][at]] = info["seat"][at], rewards[at], info["score"][at]
    return [found[game] for game in range(games)]


@pytest.mark.filterwarnings("error", "ignore:.*Not able to test alternative render modes")
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_gymnasiums_checker_passes(name, players):
    check_env(sim.gym.env(name, players=players))


@pytest.mark.parametrize("is_usual", [True, False])
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_compiled_observations_are_those_of_a_batch_bot_to_the_last_bit(name, players, is_usual):
    game = get_game(name)
    rules = game.options.parse({} if is_usual else UNUSUAL[name]).record(players)
    rows = sample_rows(game, rules, players, 1000)
    views, (numbers, masks) = game.batch_views(rows, rules), Observer(game, rules).of(rows)
    assert numbers.tobytes() == observations(name, views).tobytes()
    assert np.array_equal(masks, views["legal"])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_seed_gives_the_engines_games_at_any_number_of_environments(players):
    game, games, names = get_game("chip-trick"), 60, ["lowest", "random", "planner"]
    seatings, policies = (
        Trial(1, 3, players).seatings(0, games),
        [inline_policy(game, name) for name in names],
    )
    outcomes = play_games(game, game.options().record(players), "5", Fixtures(*seatings), policies).outcomes
    seats, at = np.arange(games) % players, np.arange(games)
    shares = wins(outcomes, game.seats(players))[at, seats].astype(np.float32)
    expected = list(zip(seats, shares, outcomes["score"][at, seats], strict=True))
    for count in (1, 7, 64):
        assert (
            endings(sim.gym.vector_env(game.name, names[1:], num_envs=count, players=players), games)
            == expected
        )


def test_a_policys_share_of_the_wins_is_that_of_a_run(tmp_path):
    found = [
        reward for _, reward, _ in endings(sim.gym.vector_env("chip-trick", "random", num_envs=512), 9000)
    ]
    run = sim.run(
        "chip-trick", "lowest,random,random", 3000, fixed_seats=True, seed=6, workers=0, results=tmp_path
    )
    first_seat = run.leaderboard().filter(bot="lowest").row(0, named=True)
    margin = (first_seat["win_share_high"] - first_seat["win_share_low"]) / 2
    assert abs(np.mean(found[::3]) - first_seat["win_share"]) < 2**0.5 * margin


@pytest.mark.parametrize(("name", "players"), [("chip-trick", 2), ("216", 1), ("216", 3)])
def test_in_every_seat_the_learner_sees_what_pettingzoo_shows(name, players):
    own, theirs = sim.gym.env(name, [], players=players), sim.pettingzoo.env(name, players=players)
    rng = np.random.default_rng(1)
    for seed in (3, None):
        (seen, info), is_over = own.reset(seed=seed), False
        theirs.reset(seed=seed)
        while True:
            shown = theirs.observe(f"player_{info['seat']}")
            assert all(np.array_equal(seen[key], shown[key]) for key in shown)
            if is_over:
                break
            assert np.array_equal(own.action_masks(), seen["action_mask"])
            theirs.step(move := rng.choice(own.view().legal))
            seen, reward, is_over, _, info = own.step(move)
        assert (info["wins"], reward) == (list(theirs.rewards.values()), info["wins"][info["seat"]])


def test_an_observation_does_not_change_with_what_its_seat_cannot_know():
    own, *others = [4, 5, 1, 2], [6, 7, 3, 10], [8, 9, 11, 12]
    positions = table(own, *others), table(own, *others[::-1]), table(*others, own)
    seen = [Observer(each.game, each.rules).of(each.state)[0].tolist() for each in positions]
    assert seen[0] == seen[1] != seen[2]


def test_an_ended_game_resets_at_the_next_step_whatever_the_action():
    envs = RecordEpisodeStatistics(sim.gym.vector_env("216", num_envs=3, rules={"target": 1}, strict=True))
    (seen, _), is_over = envs.reset(seed=1), np.zeros(3, bool)
    while not is_over.any():
        seen, rewards, is_over, _, info = envs.step(lowest(seen))
    assert seen in envs.observation_space
    assert np.array_equal(info["episode"]["r"][is_over], rewards[is_over])
    assert not seen["action_mask"][is_over].any()
    kept = seen["observation"].copy()
    later, rewards, is_over_again, _, info = envs.step(np.where(is_over, -5, lowest(seen)))
    assert not np.any([rewards[is_over], is_over_again[is_over]])
    assert (info["game"][is_over] >= 3).all()
    assert later["action_mask"][is_over].any(axis=1).all()
    assert np.array_equal(seen["observation"], kept)


@pytest.mark.parametrize("kind", ["plain", "class", "in memory"])
def test_a_users_bot_plays_as_its_built_in_twin_does_also_on_a_seed_that_is_used_again(tmp_path, kind):
    (tmp_path / "fussy.py").write_text(FUSSY_CLASS)
    twin = {
        "plain": write_bot(tmp_path, "mine", CAREFUL),
        "class": tmp_path / "fussy.py",
        "in memory": sim.bot("chip-trick")(lambda view, rng: view.legal[0 if view.taking else -1]),
    }[kind]
    own, built_in = (
        sim.gym.vector_env("chip-trick", [bot, "random"], num_envs=8) for bot in (twin, "careful")
    )
    assert endings(own, 30) == endings(own, 30) == endings(built_in, 30)
    own.close()


def test_an_opponents_faults_are_told_once_and_its_disqualification_ends_play(tmp_path):
    clumsy = write_bot(tmp_path, "clumsy", now_and_then("1 / 0", 0.1))
    with pytest.warns(UserWarning, match="clumsy forfeited a game: .*ZeroDivisionError") as told:
        endings(sim.gym.vector_env("chip-trick", clumsy, num_envs=8), 30)
    assert len(told) == 1
    envs = sim.gym.vector_env("chip-trick", write_bot(tmp_path, "quitter", "raise SystemExit"), num_envs=40)
    with pytest.warns(UserWarning, match="quitter"), pytest.raises(sim.BotLoadError, match="disqualified"):
        envs.reset()


def test_an_illegal_action_forfeits_only_its_own_game():
    envs = sim.gym.vector_env("chip-trick", num_envs=3)
    actions = lowest(envs.reset(seed=1)[0])
    actions[1] = 0
    _, rewards, is_over, _, info = envs.step(actions)
    assert (is_over.tolist(), info["illegal_action"].tolist(), rewards[1]) == ([0, 1, 0], [0, 1, 0], 0)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda actions: actions[:2], r"3 integers.*shape \(2,\)"),
        (lambda actions: actions[:, None], r"shape \(3, 1\)"),
        (lambda actions: actions + 0.0, "got float64"),
        (lambda actions: [1, [2, 3], 4], "got object"),
        (lambda actions: [*actions[:2], -1], r"action -1 is illegal in environment 2\. Its mask allows"),
        (lambda actions: [99, *actions[1:]], "action 99 is illegal in environment 0"),
    ],
)
def test_a_bad_step_is_refused_and_changes_nothing(spoil, message):
    envs, twin = (sim.gym.vector_env("chip-trick", num_envs=3, strict=True) for _ in range(2))
    actions, _ = lowest(envs.reset(seed=1)[0]), twin.reset(seed=1)
    with pytest.raises(sim.InvalidOptionError, match=message):
        envs.step(spoil(actions))
    assert np.array_equal(envs.step(actions)[0]["observation"], twin.step(actions)[0]["observation"])


def step_past_the_end():
    env = sim.gym.env("chip-trick")
    env.reset()
    env.step(0)
    env.step(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sim.gym.env("chip-trick").step(4), r"Call reset\(\) first"),
        (lambda: sim.gym.vector_env("216", num_envs=2).step([0, 0]), r"Call reset\(\) first"),
        (step_past_the_end, "The game is over"),
        (lambda: sim.gym.vector_env("216", num_envs=0), "from 1 to 32,768"),
        (lambda: sim.gym.vector_env("216", num_envs=2).reset(seed=[1, 2]), "one whole number"),
        (lambda: sim.gym.env("216", ["careful"]), "plays chip-trick, not 216"),
        (lambda: sim.gym.env("216", [3]), "3 is not a bot"),
        (lambda: sim.gym.env("216", players=7), "1 to 6 players"),
    ],
)
def test_bad_input_is_refused_in_a_line(call, message):
    with pytest.raises(sim.AleaError, match=message):
        call()
