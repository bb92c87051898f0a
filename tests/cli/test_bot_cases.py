"""Odd and broken bots, from the real command to its report. Many share one run, since a launch is slow."""

import json
import os
import socket
import sys
import zipfile
from contextlib import ExitStack

import pytest

from sim.players.confine import confinement_gap
from tests.support.bot_files import CAREFUL, LOWEST, bot_source, now_and_then, write_bot
from tests.support.processes import ALEA, Command, alea

pytestmark = pytest.mark.slow

SHORT = ("--players", "2", "--rule", "tiles_to_win=1", "--seed", "1", "--json")
IMPORTS = "import ctypes, os, time\nimport numpy as np"


def run_entries(folder, games, *flags, bots="entries"):
    result = alea(
        "run", "chip-trick", "--bots", bots, "--games", games, "--workers", 0, *SHORT, *flags, cwd=folder
    )
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    return report, {bot["name"]: bot for bot in report["bots"]}, result.stderr


def test_bots_that_do_not_load_stop_the_run_and_are_all_named(tmp_path):
    causes = {
        "syntax": ("def (", "SyntaxError"),
        "needy": ("import no_such_module", "ModuleNotFoundError"),
        "leaving": ("import sys; sys.exit()", "called sys.exit()"),
        "endless": ("while True: pass", "used over 20 s of CPU"),
    }
    for name, (top, _) in causes.items():
        write_bot(tmp_path / "entries", name, top=top)
    result = alea("run", "chip-trick", "--bots", "entries,gone.py,careful", cwd=tmp_path, timeout=300)
    assert (result.returncode, result.stdout) == (2, "")
    for name, (_, cause) in causes.items():
        assert f"{name}.py:2 {cause}" in result.stderr
    assert "gone.py: there is no such file" in result.stderr
    assert not (tmp_path / "results").exists()


FAULTS = {
    "raising": ("raise KeyError", "exception"),
    "asking": ("input()", "exception"),
    "illegal": ("return 13", "illegal_move"),
    "silent": ("return None", "illegal_move"),
    "wordy": ("return str(view.legal[0])", "illegal_move"),
    "floating": ("return float(view.legal[0])", "illegal_move"),
    "leaving": ("os._exit(0)", "exit"),
    "crashing": ("ctypes.string_at(0)", "crash"),
    "looping": ("while True: pass", "cpu_limit"),
    "compiled": ("while rng.random() < 2: pass", "cpu_limit"),
    "sleeping": ("time.sleep(1000)", "wait_limit"),
    "greedy": ("bytearray(4 * 2**30)", "memory_limit"),
}


def test_a_fault_forfeits_only_its_game_and_each_cause_is_told_apart(tmp_path):
    for name, (action, _) in FAULTS.items():
        form = "compiled" if name == "compiled" else ""
        write_bot(tmp_path / "entries", name, now_and_then(action, 0.008), IMPORTS, form=form)
    write_bot(tmp_path / "entries", "numeric", "return np.int16(view.legal[0])", IMPORTS)
    report, bots, errors = run_entries(tmp_path, 312, "--move-time", 0.1)
    assert (report["games"], report["complete"]) == (312, True)
    assert sum(bots[name]["games"] for name in [*FAULTS, "numeric"]) == 2 * 312
    assert bots["numeric"]["faults"] == 0
    for name, (_, kind) in FAULTS.items():
        bot = bots[name]
        assert bot["fault_kinds"] == {kind: bot["faults"]}, name
        assert (bot["faults"] < bot["games"] / 4, bot["disqualified"]) == (True, False), name
        assert f"Warning: {name} forfeited {bot['faults']} of {bot['games']} games" in errors


def test_a_bot_that_always_hangs_is_disqualified_and_the_others_are_ranked(tmp_path):
    write_bot(tmp_path / "entries", "hanging", "while True: pass")
    report, bots, errors = run_entries(tmp_path, 3000, "--move-time", 0.02, bots="entries,careful,highest")
    assert (report["complete"], report["repeatable"]) == (True, False)
    assert (bots["hanging"]["disqualified"], bots["hanging"]["rank_low"]) == (True, None)
    assert [bots[name]["rank_low"] for name in ("careful", "highest")] == [1, 2]
    assert "not repeatable" in errors


def test_slow_and_loud_bots_do_not_fault_on_a_crowded_machine(tmp_path):
    busy = "import time\ndef work(seconds):\n    end = time.process_time() + seconds\n"
    busy += "    while time.process_time() < end: pass"
    write_bot(tmp_path / "entries", "pondering", f"work(0.02)\n{CAREFUL}", busy)
    write_bot(tmp_path / "entries", "heavy", f"print('{{x' * 2**19)\n{CAREFUL}", f"{busy}\nwork(0.5)")
    words = [
        ALEA,
        "run",
        "chip-trick",
        "--bots",
        "entries",
        "--games",
        2,
        "--workers",
        0,
        "--move-time",
        0.04,
    ]
    with ExitStack() as stack:
        playing = stack.enter_context(Command([*words, *SHORT], cwd=tmp_path))
        playing.wait_for(lambda: any(tmp_path.glob("results/runs/*/manifest.json")))
        for _ in range(2 * min(4, os.cpu_count())):
            stack.enter_context(Command([sys.executable, "-c", "while True: pass"]))
        result = playing.wait()
    assert [bot["faults"] for bot in json.loads(result.stdout)["bots"]] == [0, 0, 0]
    stored = sum(path.stat().st_size for path in (tmp_path / "results").rglob("*"))
    assert stored + len(result.stdout + result.stderr) < 500_000


TAMPERING = """move = view.legal[0]
for change in ("view.hand = ()", "view.legal[0] = 12", "view._row['hand'] = 0"):
    try: exec(change)
    except (AttributeError, TypeError, ValueError): pass
sim.Rng.choice = sim.games.chip_trick.rules.apply = None
return move"""
HOARDING = f"""kept.append((view, view.hand, view.unseen, view._row.tobytes()))
old, *then = kept[len(kept) // 2]
assert [old.hand, old.unseen, old._row.tobytes()] == then, "an old view has learnt something"
{CAREFUL}"""


def write_oddities(entries):
    """Each returns None, and so faults, where it was not loaded as its author meant."""
    write_bot(entries, "tampering", TAMPERING, "import sim, sim.games.chip_trick.rules")
    write_bot(entries, "choosing", "return rng.choice(view.legal)")
    write_bot(entries, "hoarding", HOARDING, "kept = []")
    write_bot(entries, "stringy", "return int(next(iter({str(move) for move in view.legal})))")
    write_bot(entries, "worldly", "return random.choice(view.legal)", "import random")
    write_bot(entries, "careful", LOWEST)
    (entries / "random.py").write_text(
        bot_source("shadow", "return random.choice(view.legal)", "import random")
    )
    for side, pick in (("left", "min"), ("right", "max")):
        (entries / side).mkdir()
        (entries / side / "utils.py").write_text(f"SIDE = {side!r}")
        body = f"return {pick}(view.legal) if utils.SIDE == {side!r} else None"
        (entries / side / "bot.py").write_text(bot_source("twin", body, "import utils"))
    text = bot_source("windows", top="# 慎重なボット").replace("\n", "\r\n")
    (entries / "my new bot.py").write_bytes(text.encode("utf-8-sig"))
    with zipfile.ZipFile(entries / "packed.zip", "w") as archive:
        archive.writestr("packed/bot.py", bot_source("packed"))
        archive.writestr("__MACOSX/packed/._bot.py", b"\0\5")


@pytest.mark.ray
def test_odd_bots_play_the_same_games_in_every_launch_even_on_ray_and_when_edited_meanwhile(tmp_path):
    write_oddities(tmp_path / "entries")
    report, bots, _ = run_entries(tmp_path, 110, bots="entries,careful")
    assert [name for name, bot in bots.items() if bot["faults"]] == []
    assert report["repeatable"]
    namesakes = {name: bot["version"] for name, bot in bots.items() if name.startswith(("twin", "careful"))}
    assert len(namesakes) == 4
    assert all(name.endswith(f"@{version[:8]}") for name, version in namesakes.items())
    assert {"windows", "packed", "shadow"} < set(bots)
    assert any("worldly uses a global random generator" in note for note in report["notes"])

    words = [ALEA, "run", "chip-trick", "--bots", "entries,careful", "--games", 110, "--name", "ray", *SHORT]
    with Command([*words, "--workers", 2], cwd=tmp_path) as second:
        second.wait_for((tmp_path / "results/runs/ray/manifest.json").exists)
        write_bot(tmp_path / "entries", "stringy", "return None")
        (tmp_path / "entries/left/utils.py").unlink()
        assert second.returncode is None
        assert json.loads(second.wait(timeout=300).stdout)["digest"] == report["digest"]


@pytest.mark.skipif(bool(confinement_gap()), reason="bots cannot be confined here")
def test_a_bot_that_reaches_outside_is_denied_and_the_rest_of_the_run_stands(tmp_path):
    rival = write_bot(tmp_path / "entries", "rival")
    with socket.create_server(("127.0.0.1", 0)) as listener, Command(["sleep", "600"]) as bystander:
        attempts = {
            "reading": f"open({str(tmp_path / 'results/runs/guarded/manifest.json')!r})",
            "copying": f"open({str(rival)!r})",
            "writing": f"open({str(tmp_path / 'written')!r}, 'w')",
            "calling": f"socket.socket().connect({listener.getsockname()})",
            "starting": "os.fork() or os._exit(0)",
            "signalling": f"os.kill({bystander.pid}, 15)",
        }
        for name, attempt in attempts.items():
            write_bot(tmp_path / "entries", name, f"{attempt}\n{LOWEST}", "import os, socket")
        report, bots, errors = run_entries(tmp_path, 42, "--name", "guarded")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert bystander.returncode is None
    for name in attempts:
        assert bots[name]["faults"] == bots[name]["games"] > 0
        assert f"{name}.py:5 PermissionError" in errors
    assert (report["complete"], bots["rival"]["faults"], (tmp_path / "written").exists()) == (True, 0, False)


def test_kept_state_and_clocks_are_named_by_check_and_make_a_run_unrepeatable(tmp_path):
    write_bot(
        tmp_path / "entries",
        "counting",
        "calls.append(1)\nreturn view.legal[len(calls) // 7 % 2]",
        "calls = []",
    )
    search = f"end = time.monotonic() + 0.0001\nwhile time.monotonic() < end: pass\n{CAREFUL}"
    write_bot(tmp_path / "entries", "timed", search, "import time")
    result = alea("check", "entries", "--json", cwd=tmp_path)
    (state,), (clock,) = (bot["findings"] for bot in json.loads(result.stdout)["bots"])
    assert result.returncode == 1
    assert (state["kind"], "must remember nothing between calls" in state["advice"]) == ("unsteady", True)
    assert (clock["kind"], "fixed number of steps" in clock["advice"]) == ("clock", True)
    report, _, errors = run_entries(tmp_path, 20)
    assert not report["repeatable"]
    assert "counting gave another move when asked again and timed reads a clock" in errors


def test_no_process_sees_a_deal_twice_in_a_run_or_a_duel(tmp_path):
    # In one round of three players at most two of eight cards change, so the display names the deal.
    body = f"""cards = {{repr(card).partition("slot")[0] for card in view.display}}
assert all(len(cards & earlier) < 5 for earlier in seen)
seen.append(cards)
{LOWEST}"""
    write_bot(tmp_path, "spy", body, "seen = []", game="216")

    def played(*words, rounds=1, games=60):
        flags = ("--players", 3, "--games", games, "--seed", 1, "--rule", f"max_rounds={rounds}", "--json")
        return json.loads(alea(*words, *flags, "--rule", "display=8", cwd=tmp_path).stdout)

    report = played("run", "216", "--bots", "spy.py", "--workers", 0)
    assert (report["bots"][0]["faults"], report["repeatable"]) == (0, True)
    for number in range(23):  # a field that is timed first, and played in groups
        write_bot(tmp_path / "spies", f"spy{number}", body, "seen = []", game="216")
    field = played("run", "216", "--bots", "spies", "--workers", 0, games=150)
    assert ([bot["faults"] for bot in field["bots"]], field["repeatable"]) == ([0] * 23, True)
    duel = played("duel", "216", "spy.py", "spy.py")
    assert (duel["games"], duel["a"]["faults"], duel["b"]["faults"], duel["warnings"]) == (60, 0, 0, [])
    assert played("duel", "216", "spy.py", "spy.py", rounds=2)["a"]["faults"], "the spy must notice a repeat"
