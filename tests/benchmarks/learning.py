"""The environments for learning on one core, against C, Pgx, OpenSpiel and the release; and the examples."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import sim
from tests.benchmarks.measuring import on_one_core
from tests.benchmarks.rivals import ceiling_games_a_second

ROOT = Path(__file__).parents[2]
RELEASE, ENVS, SECONDS = "dc6c9fc", 4096, 4
PETTINGZOO = """
import sys, time
import sim.pettingzoo
env, steps = sim.pettingzoo.env("chip-trick"), 0
env.reset(seed=1)
started = time.perf_counter()
while time.perf_counter() - started < 4:
    for agent in env.agent_iter():
        seen, _, is_over, _, _ = env.last()
        env.step(None if is_over else int(seen["action_mask"].argmax()))
        steps += not is_over
    env.reset()
print(steps / (time.perf_counter() - started))
"""


def rate(step):
    """`step` returns how many decisions the learner made. Its first call may compile."""
    step()
    started, steps = time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < SECONDS:
        steps += step()
    return steps / seconds


def vector_steps(game, opponent):
    """The learner makes its lowest legal move. That takes time too, and a step that resets does not count."""
    envs = sim.gym.vector_env(game, [opponent], num_envs=ENVS)
    (seen, _), is_over = envs.reset(seed=1), np.zeros(ENVS, bool)

    def step():
        nonlocal seen, is_over
        deciding = ENVS - np.count_nonzero(is_over)
        seen, _, is_over, _, _ = envs.step(seen["action_mask"].argmax(axis=1))
        return deciding

    return rate(step)


def pgx_steps(game):
    """Pgx has no opponents, so the decisions of every seat count."""
    sys.path.append(str(ROOT / ".venv" / "pgx"))
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env, keys = pgx.make(game), jax.random.split(jax.random.key(1), ENVS)
    state, stepper = jax.jit(jax.vmap(env.init))(keys), jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def advance(state, keys):
        pairs = jax.vmap(jax.random.split)(keys)
        return stepper(state, state.legal_action_mask.argmax(axis=1), pairs[:, 0]), pairs[:, 1]

    def step():
        nonlocal state, keys
        state, keys = jax.block_until_ready(advance(state, keys))
        return ENVS

    return rate(step)


def open_spiel_steps(game):
    from open_spiel.python import rl_environment

    env = rl_environment.Environment(game)

    def play():
        now, steps = env.reset(), 0
        while not now.last():
            legal = now.observations["legal_actions"][now.observations["current_player"]]
            now, steps = env.step([random.choice(legal)]), steps + 1
        return steps

    return rate(play)


def pettingzoo_steps(source):
    done = subprocess.run([sys.executable, "-c", PETTINGZOO], cwd=source, stdout=subprocess.PIPE, check=True)
    return float(done.stdout)


def speeds(folder):
    ceiling = ceiling_games_a_second(folder)
    yield "the C program", f"{ceiling:,.0f} games/s", ""
    ours = {}
    for game, opponent, target in (("chip-trick", "careful", "1"), ("216", "hasty", "0.4")):
        ours[game] = steps = vector_steps(game, opponent)
        yield f"{game} against `{opponent}`", f"{steps:,.0f} steps/s, {steps / ceiling:.2f} times C", target
    for library, measure_one, theirs, game in (
        ("Pgx", pgx_steps, "leduc_holdem", "chip-trick"),
        ("Pgx", pgx_steps, "sparrow_mahjong", "chip-trick"),
        ("Pgx", pgx_steps, "backgammon", "216"),
        ("OpenSpiel", open_spiel_steps, "oh_hell", "chip-trick"),
        ("OpenSpiel", open_spiel_steps, "pig", "216"),
    ):
        steps = measure_one(theirs)
        yield (
            f"{library}, `{theirs}`",
            f"{steps:,.0f} steps/s; {game} has {ours[game] / steps:.2f} times",
            "1",
        )
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    now, then = pettingzoo_steps(ROOT), pettingzoo_steps(folder)
    yield "PettingZoo", f"{now:,.0f} steps/s, {now / then:.1f} times the release", "10"


def stock_ppo():
    from sb3_contrib import MaskablePPO

    model = MaskablePPO("MultiInputPolicy", sim.gym.env("chip-trick", ["careful"]), seed=1)
    model.learn(50_000)
    envs = sim.gym.vector_env("chip-trick", ["careful"], num_envs=3000)
    (seen, _), shares = envs.reset(seed=2), np.full(3000, np.nan)
    while np.isnan(shares).any():
        actions, _ = model.predict(seen, action_masks=seen["action_mask"], deterministic=True)
        seen, rewards, is_over, _, _ = envs.step(actions)
        shares = np.where(is_over & np.isnan(shares), rewards, shares)
    margin = 1.96 * shares.std() / len(shares) ** 0.5
    result = f"wins {shares.mean():.1%} ± {100 * margin:.1f} of {len(shares):,} games against two `careful`"
    yield "a stock MaskablePPO, after 50,000 steps", result, ""


def example(name, folder):
    command = [sys.executable, ROOT / "examples" / "learning" / f"{name}.py", folder / name]
    with on_one_core():
        started = time.perf_counter()
        subprocess.run(
            command, env=os.environ | {"OMP_NUM_THREADS": "1"}, stdout=subprocess.DEVNULL, check=True
        )
        yield f"`{name}.py`", f"{time.perf_counter() - started:.0f} s", "300 s"
    for rival, precision in (("ducker", 20), ("planner", 20), ("search", 30)):
        duel = sim.duel("chip-trick", folder / name, rival, precision=precision, seed=1, results=folder)
        result = f"{duel.elo:+.0f} Elo ({duel.elo_low:+.0f} to {duel.elo_high:+.0f}), {duel.games:,} games"
        yield f"its bot against `{rival}`", result, "" if rival == "search" else "above 0"


def measure():
    with tempfile.TemporaryDirectory() as name:
        with on_one_core():
            yield from speeds(Path(name))
            yield from stock_ppo()
        for each in ("ppo", "imitate"):
            yield from example(each, Path(name))
