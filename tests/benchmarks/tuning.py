"""Whether `alea tune-bot` finds the best values, against a longer search and two other optimisers.

Every answer is judged on the same deals, which no search has played.
"""

import resource
import tempfile
from pathlib import Path

from sim.phrases import Quantity
from sim.studies.bot_tuning.ranges import ranges_of
from sim.studies.bot_tuning.tuner import CONFIRMATION, Tuner
from tests.benchmarks.measuring import measured
from tests.benchmarks.tuning_rivals import with_optuna, with_spsa
from tests.benchmarks.tuning_table import Table

BOTS = Path(__file__).with_name("tunable")
JUDGING_DEALS = 200_000
IDLE_GAMES, IDLE_COMMANDS, IDLE_TRIES_HERE = 10_000, 20, 200


def tuned_by_command(path, *words):
    with tempfile.TemporaryDirectory() as store:
        return measured("tune-bot", path, "--results", store, *words)


def tuned_here(table, games, seed):
    table.begin(seed)
    tuner = Tuner(ranges_of(table.parameters, {}), str(seed), table.compare)
    tuner.choose(games)
    return tuner


def cpu_seconds_of_commands():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def elo(gain):
    return str(Quantity(gain, digits=1, unit=" Elo", is_signed=True, as_range=True))


def strength(name, seed=1):
    before = cpu_seconds_of_commands()
    run = tuned_by_command(BOTS / f"{name}.py", "--seed", seed)
    cpu, games = cpu_seconds_of_commands() - before, run.report["games"]
    yield f"{name}: {games:,} games", f"{run.seconds:.0f} s, with {cpu:.0f} s of CPU", "under 180 s"
    table = Table(BOTS / f"{name}.py")
    others = {
        "its start": [{}],
        "a search ten times as long": [tuned_here(table, 10 * games, f"long {seed}").best],
        "Optuna": [with_optuna(table, games, trials, seed) for trials in (100, 500)],
        "SPSA": [with_spsa(table, games, reach, seed) for reach in (0.1, 0.25)],
    }
    answers = [run.report["params"], *(answer for each in others.values() for answer in each)]
    table.begin("judging")
    wins = table.compare(answers, JUDGING_DEALS)
    targets = ["", "-10 or more", "0 or more", "0 or more"]
    for (rival, own), target in zip(others.items(), targets, strict=True):
        best = max(map(answers.index, own), key=lambda place: wins.shares[place])
        yield f"{name}: lead over {rival}", elo(wins.gain(0, best)), target


def idleness():
    path = BOTS / "idler.py"
    runs = [
        tuned_by_command(path, "--games", IDLE_GAMES, "--workers", 0, "--seed", n)
        for n in range(IDLE_COMMANDS)
    ]
    honest = sum(run.report["sentence"].startswith("Nothing was gained") for run in runs)
    yield "idle parameters: nothing was gained", f"{honest} of {IDLE_COMMANDS}", "19 of 20"
    table = Table(path)
    tuners = (
        tuned_here(table, IDLE_GAMES, seed) for seed in range(IDLE_COMMANDS, IDLE_COMMANDS + IDLE_TRIES_HERE)
    )
    honest = sum(not tuner.confirm(IDLE_GAMES * CONFIRMATION // 100).is_above(0) for tuner in tuners)
    yield "the same, played in this process", f"{honest} of {IDLE_TRIES_HERE}", "95%"


def measure():
    for name in ("heur", "shedder", "roller"):
        yield from strength(name)
    yield from idleness()
