"""Finds the bots in bundles, by importing each in a process of its own."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple, get_args

from sim.declare import Form
from sim.engine.faults import Fault, FaultKind
from sim.games import game_names
from sim.parameters import Parameter
from sim.players.bot_function import BotFunction, LoadFailure
from sim.players.bundle import Bundle
from sim.players.hosts import blobs
from sim.players.hosts.link import Link, Message, ProcessLostError, numba_use, start_process
from sim.players.hosts.process import Output, Process
from sim.players.hosts.scratch import Scratch
from sim.players.inside.protocol import FIXED_VALUES, MAX_BOTS_IN_BUNDLE, name_problem
from sim.players.limits import Limits
from sim.players.text import one_line

_MOST_AT_ONCE = 8


class FileFingerprints(NamedTuple):
    """Hashes of what a bot uses once its file is imported. `state` names what the bot itself changes."""

    code: dict[str, str]
    values: dict[str, str]
    state: set[str]


def discover(bundles: Sequence[Bundle], limits: Limits) -> list[list[BotFunction] | LoadFailure]:
    """For each bundle, its bots in the order of their definition, or why it does not load."""
    if not bundles:
        return []
    distinct = {(bundle.content_hash, bundle.entry): bundle for bundle in bundles}
    cancelled = threading.Event()
    at_once = min(_MOST_AT_ONCE, 2 * (os.cpu_count() or 1))
    with closing(Scratch()) as scratch, ThreadPoolExecutor(at_once) as threads:
        try:
            results = threads.map(lambda bundle: _load(bundle, limits, scratch, cancelled), distinct.values())
            found = dict(zip(distinct, results, strict=True))
        finally:
            cancelled.set()
    return [found[bundle.content_hash, bundle.entry] for bundle in bundles]


def fingerprints_in(bundle: Bundle, function: str, limits: Limits) -> FileFingerprints | None:
    """None if the host cannot tell, as when the bot holds more than a reply has room for."""
    with closing(Scratch()) as scratch, suppress(ProcessLostError):
        folder, numba = scratch.copy_of(bundle), numba_use(bundle, is_compiled=False, has_code=False)
        with closing(Link(start_process(scratch, numba, None, Output()), limits)) as link:
            link.begin(bundle, folder, {"job": "fingerprint", "function": function})
            match next(link.loading(most=1), None):
                case {"code": dict(code), "values": dict(values), "state": list(state)}:
                    return FileFingerprints(code, values, set(map(str, state)))
    return None


def _load(
    bundle: Bundle, limits: Limits, scratch: Scratch, cancelled: threading.Event, retry: bool = True
) -> list[BotFunction] | LoadFailure:
    folder = scratch.copy_of(bundle)
    compiled = blobs.compiled_functions(bundle.code_hash)
    numba = numba_use(bundle, bundle.may_need_numba, has_code=bool(compiled))
    process = start_process(scratch, numba, None, Output())
    with closing(Link(process, limits)) as link:
        try:
            link.begin(bundle, folder, {"job": "discover", "compiled": compiled})
            return _listen(link, bundle, cancelled)
        except ProcessLostError as lost:
            if lost.from_outside and retry and not cancelled.is_set():
                return _load(bundle, limits, scratch, cancelled, retry=False)
            return _failure(lost.fault, bundle, process)


def _listen(link: Link, bundle: Bundle, cancelled: threading.Event) -> list[BotFunction]:
    bot_functions: dict[str, BotFunction] = {}
    for message in link.loading(MAX_BOTS_IN_BUNDLE + 1, cancelled):
        if "fault" in message:
            link.abandon(link.fault_in(message))
        if "imported" not in message:
            bot_function = _bot_function(message, bundle) or link.abandon()
            code = bundle.code_hash, bot_function.function
            blobs.keep(*code, message.get("blob"))
            if bot_function.form == "compiled" and (blobs.recall(*code) or "").startswith(FIXED_VALUES):
                bot_function = replace(bot_function, parameters={})
            bot_functions[bot_function.name] = bot_function
    return list(bot_functions.values()) or link.abandon()


def _bot_function(message: Message, bundle: Bundle) -> BotFunction | None:
    match message:
        case {"name": str(name), "game": game, "form": form, "description": str(description)} if (
            game in game_names() and form in get_args(Form) and not name_problem(name)
        ):
            found = BotFunction(name, game, form, one_line(description, 300), bundle.content_hash, name)
            return replace(found, parameters=_parameters(message.get("parameters")))
    return None


def _parameters(told: object) -> dict[str, Parameter]:
    found = {}
    for name, parameter in told.items() if isinstance(told, dict) else ():
        match parameter:
            case [int() | float() as default, low, high] if name.isidentifier():
                has_range = type(low) is type(high) is type(default) and low < high
                found[name] = Parameter(default, low, high) if has_range else Parameter(default)
    return found


def _failure(fault: Fault, bundle: Bundle, process: Process) -> LoadFailure:
    message = fault.message
    if not message.startswith(tuple(f"{name}:" for name in bundle.files)):
        message = f"{bundle.entry}: {message}"
    if fault.kind in (FaultKind.CPU_LIMIT, FaultKind.WAIT_LIMIT):
        message += " while loading. Look for an endless loop, or move slow work into a data file."
    elif fault.kind.costs_process:
        message += " while loading."
    return LoadFailure(message, fault.traceback, process.output.take())
