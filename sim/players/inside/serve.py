"""A host's life: confine itself, import the bot, then describe it or answer for it."""

import faulthandler
import importlib
import io
import json
import os
import random
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from sim.declare import parameters_of
from sim.engine.faults import Fault
from sim.games import game_names, get_game
from sim.players.confine import confine, prepare_to_confine
from sim.players.hosts import exchange
from sim.players.inside import habits, loading
from sim.players.inside.blame import Blame
from sim.players.inside.kept_state import StateDetector
from sim.players.inside.protocol import END_OF_REPLY, FIXED_VALUES, ROWS
from sim.players.inside.rehearsal import rehearse
from sim.players.inside.runner import Listener, Runner

_END_LINE = END_OF_REPLY + b"\n"
_LEAVE = os._exit  # a bot may patch `os`


class _Channel(Listener):
    def __init__(self, inbox: int, outbox: int) -> None:
        self.inbox = io.BufferedReader(io.FileIO(inbox, "r", closefd=False))
        self._outbox = io.BufferedWriter(io.FileIO(outbox, "w", closefd=False))
        self._encode = json.JSONEncoder().encode

    def send(self, **message: Any) -> None:
        self._outbox.write(self._encode(message).encode() + b"\n")
        self._outbox.flush()

    def end_reply(self) -> None:
        self._outbox.raw.write(_END_LINE)  # every message has been flushed

    def fault(self, row: int, fault: Fault) -> None:
        self.send(row=row, fault=fault.kind, message=fault.message, traceback=fault.traceback)
        if fault.kind.costs_process:
            _LEAVE(1)

    def redo(self) -> None:
        self.send(redo=True)

    def observed(self, habit: str) -> None:
        self.send(observed=habit)


def prepare(with_numba: bool) -> None:
    """Do once, in the zygote, what every host would have to do."""
    for name in ("numpy.random", "encodings.utf_8_sig"):
        importlib.import_module(name)
    games = []
    for name in game_names():
        with suppress(Exception):  # a game that does not load must not stop the bots of the others
            games.append(get_game(name))
    for game in games:
        with suppress(Exception):
            rehearse(game)
    if with_numba:
        from sim.players.inside.compiling import prepare_to_load

        prepare_to_load(games[0])
    prepare_to_confine()


def redirect_streams(printing: int) -> None:
    """Make standard input empty, and send both output streams to `printing`."""
    nothing = os.open(os.devnull, os.O_RDONLY)
    for source, stream in ((nothing, 0), (printing, 1), (printing, 2)):
        os.dup2(source, stream)
    os.close(nothing)


def main() -> None:
    """An unconfined host, started as a plain subprocess."""
    inbox, outbox = os.dup(0), os.dup(1)
    redirect_streams(2)
    serve(inbox, outbox, (), zygote=None)


def serve(inbox: int, outbox: int, shared: Sequence[int], zygote: int | None) -> NoReturn:
    channel = _Channel(inbox, outbox)
    setup = json.loads(channel.inbox.readline())
    folder = Path(setup["folder"])
    os.chdir(folder)
    sys.dont_write_bytecode = True
    play = _prepare_to_play(setup, shared, channel) if setup["job"] == "play" else None
    if zygote is not None:
        confine(folder, setup["memory"], zygote)
    faulthandler.enable(outbox, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, outbox, all_threads=False)
    habits.seed_for_import()
    channel.end_reply()

    blame = Blame(folder)
    try:
        if play:
            play(folder, blame)
        elif setup["job"] == "fingerprint":
            _send_fingerprints(folder, setup["entry"], setup["function"], channel)
        else:
            _describe(folder, setup["entry"], setup["compiled"], channel)
    except loading.BadBotError as error:
        channel.fault(0, error.fault)
    except BaseException as error:
        channel.fault(0, blame.fault(error))
    _LEAVE(0)


def _describe(folder: Path, entry: str, compiled: list[str], channel: _Channel) -> None:
    blame = Blame(folder)
    bots = loading.bots_in(loading.import_entry(folder, entry), blame)
    channel.send(imported=True)
    for name, (function, (game, form)) in bots.items():
        blob = None
        if form == "batch" and not get_game(game).has_batch_views:
            place = blame.place_of(function)
            raise loading.BadBotError(f"{place}{game} has no batch views. Remove batch=True.")
        if form == "compiled" and name not in compiled:
            from sim.players.inside.compiling import compile_for_any_values

            _, blob = compile_for_any_values(function, game, blame, may_fix_values=True)
        about = {"description": loading.description_of(function), "parameters": parameters_of(function)}
        channel.send(name=name, game=game, form=form, blob=blob, **about)
    channel.end_reply()


def _send_fingerprints(folder: Path, entry: str, name: str, channel: _Channel) -> None:
    from sim.players.callables.fingerprints import Fingerprints
    from sim.players.callables.reading import changed_by

    # Unseeded, so that a value which the file draws at random differs with each import.
    random.seed()
    np.random.seed()
    function, is_own = getattr(loading.import_entry(folder, entry), name), Blame(folder).is_own
    state = changed_by(Fingerprints(function, name, is_own).functions)
    found = Fingerprints(function, name, is_own, left_out=state)
    channel.send(code=found.code, values=found.values, state=sorted(state))
    channel.end_reply()


def _prepare_to_play(
    setup: dict[str, Any], shared: Sequence[int], channel: _Channel
) -> Callable[[Path, Blame], None]:
    """Map the shared memory, which cannot be done once confined."""
    game = get_game(setup["game"])
    rules = np.frombuffer(bytearray.fromhex(setup["rules"]), game.rules_dtype)
    questions, answers = shared or [os.open(path, os.O_RDWR) for path in setup["shared"]]
    arrays = exchange.attach(questions, answers, game.row_dtype)

    def play(folder: Path, blame: Blame) -> None:
        sources = "\n".join(path.read_text("latin-1") for path in folder.rglob("*.py") if path.is_file())
        clock = habits.ClockDetector(blame, sources)
        function = getattr(loading.import_entry(folder, setup["entry"]), setup["function"])
        decision, own_rules = None, rules
        if setup["form"] == "compiled":
            from sim.players.inside.compiling import rules_with_values

            channel.send(imported=True)
            decision = _decision(function, setup, blame, channel)
            own_rules = rules_with_values(rules, function, setup["values"])
        function = loading.with_values(function, setup["values"])
        generators = habits.GlobalGenerators(sources, compiled=decision is not None)
        runner = Runner(
            function, setup["form"], decision, game, own_rules, arrays, blame, generators, channel
        )
        state = StateDetector(function)
        channel.end_reply()
        while request := channel.inbox.raw.read(ROWS.size):
            if clock.is_read_by(runner.answer, range(*ROWS.unpack(request))):
                channel.observed("clock")
            if setup["form"] == "plain" and state.has_changed():
                channel.observed("keeps_state")
            channel.end_reply()

    return play


def _decision(function: Callable[..., Any], setup: dict[str, Any], blame: Blame, channel: _Channel) -> Any:
    from sim.players.inside.compiling import compile_for_any_values, load_blob, load_row_loop

    load_row_loop(get_game(setup["game"]))
    if setup["blob"] and not (setup["values"] and setup["blob"].startswith(FIXED_VALUES)):
        return load_blob(setup["blob"])
    decision, blob = compile_for_any_values(
        function, setup["game"], blame, may_fix_values=not setup["values"]
    )
    channel.send(blob=blob)
    return decision
