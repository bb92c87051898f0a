"""Whether a diagnosis finds a planted flaw and prices it rightly, and how long a simple bot's takes."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from sim import bundled
from sim.store import Store
from sim.tournament.runner import PlayContext
from sim.tournament.trials.plan import plan_trials
from sim.tournament.trials.playing import Variant, open_trials
from sim.tournament.trials.request import TrialRequest
from tests.benchmarks.measuring import measured
from tests.support.processes import ALEA

TRUE_DEALS = 80_000
# For each flaw in planted/, how often it strikes, and words that its situation must begin with.
FLAWS = {
    "chip_trick": [
        (0.15, "leading"),
        (0.3, "leading"),
        (0.04, "following"),
        (0.1, "following"),
        (0.1, "following"),
        (0.25, "the round's last take"),
        (0.04, "banking"),
        (1.0, "banking"),
        (0.5, "taking into the hand"),
        (0.5, "taking into the hand"),
    ],
    "dice216": [
        (0.33, "choosing which card"),
        (0.3, "choosing the bonus"),
        (1.0, "choosing the bonus"),
        (0.3, "choosing whether to claim"),
        (0.25, "choosing whether to claim"),
        (0.5, "choosing which dice"),
        (0.5, "choosing which dice"),
        (0.3, "choosing which dice"),
        (0.5, "playing help cards"),
        (0.3, "playing help cards"),
    ],
}
GOOD = {"chip_trick": "champion", "dice216": "expert"}
OTHER_TASTES = {"\nHELP_WORTH = 0.9": "\nHELP_WORTH = 0.8", "\nDENIAL = 0.8": "\nDENIAL = 0.6"}


def planted_bot(folder, game):
    """Its good part is as strong as the coach, but often moves otherwise, so every kind has disagreements."""
    folder = folder / game
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("planted") / f"{game}.py", folder / "bot.py")
    for file in (bundled.folder("bots") / game).glob(f"{GOOD[game]}.*"):
        shutil.copy(file, folder / f"good{file.suffix}")
    source = (folder / "good.py").read_text()
    for old, new in OTHER_TASTES.items():
        source = source.replace(old, new)
    (folder / "good.py").write_text(source)
    return folder


def true_gains(bot, flaws, deals=TRUE_DEALS):
    """Of mending each flaw, against the same rivals and on other deals."""
    plan = plan_trials(TrialRequest(bot=f"{bot}:planted", seed="truth"), Store(bot.parent / "results"))
    declared = plan.subject.declared_parameters()
    values = [{}, *({"flaw": flaw, "rate": rate} for flaw, (rate, _) in enumerate(flaws, 1))]
    with open_trials(plan, PlayContext()) as trials:
        trials.set_budget(None, 1, 1)
        wins = trials.compare([Variant(plan.subject.with_values(declared, each)) for each in values], deals)
    return [wins.gain(0, flaw) for flaw in range(1, len(values))]


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder, named, covered = Path(name), 0, 0

        def diagnosed(bot, seed):
            return measured("diagnose", bot, "--seed", seed, "--results", folder / "results")

        for game in ("chip-trick", "216"):
            subprocess.run(
                [ALEA, "new", game, folder / f"simple{game[0]}.py"], check=True, capture_output=True
            )
            took = diagnosed(folder / f"simple{game[0]}.py", 1)
            yield (
                f"the plain template of {game}",
                f"{took.seconds:.0f} s, {took.report['games']:,} games",
                "60 s",
            )
        for game, flaws in FLAWS.items():
            bot = planted_bot(folder, game)
            for who in (GOOD[game], f"{bot}:planted"):
                found = [each["sentence"] for each in diagnosed(who, 1).report["weaknesses"]]
                yield f"{Path(who).name}, with no flaw", " ".join(found) or "no finding", "no finding"
            for flaw, ((rate, words), truth) in enumerate(zip(flaws, true_gains(bot, flaws), strict=True), 1):
                found = diagnosed(f"{bot}:planted+flaw={flaw}+rate={rate}", f"{game} {flaw}").report[
                    "weaknesses"
                ]
                is_named = bool(found) and found[0]["situation"].startswith(words)
                named += is_named
                covered += is_named and found[0]["elo_low"] <= truth.value <= found[0]["elo_high"]
                true = f"{words}: {truth.value:.0f} ± {truth.high - truth.value:.0f} Elo"
                yield f"{game}, flaw {flaw}", found[0]["sentence"] if found else "no finding", true
        yield "flaws named first", f"{named} of 20", "18"
        yield "and the interval covers the gain of mending", f"{covered} of 20", "17"
