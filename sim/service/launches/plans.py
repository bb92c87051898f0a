"""Turns a launch into the plan that its command would make, and into that command."""

import csv
import io
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sim.errors import AleaError, unknown
from sim.games import get_game
from sim.players.naming import builtin_bots
from sim.service.launches.specs import (
    Attachment,
    Duel,
    Order,
    Spec,
    Sweep,
    Tournament,
    Tuning,
    Value,
    digest_of,
    rules_of,
)
from sim.stats.sequential import DuelEstimate
from sim.store import Store, files
from sim.store.manifest import BotVersion, Manifest
from sim.store.registry import Registry
from sim.studies.deck_tuning.plan import TuningPlan, plan_tuning
from sim.studies.duel.playing import plan_duel
from sim.studies.sweep.plan import PLAYERS, SweepPlan, plan_sweep
from sim.tournament.plan import Plan, default_field, parse_games, plan_run

Planned = Plan | SweepPlan | TuningPlan
_VERBS = {"tournament": "run", "duel": "duel", "sweep": "sweep", "tuning": "tune"}


def pinned(bot: BotVersion) -> str:
    return f"{bot.label}@{bot.version}"


def bot_choices(store: Store, game: str) -> dict[str, BotVersion]:
    """The built-in bots by `NAME`, then the standing ones by `AUTHOR/NAME`."""
    standing = sorted((entry.bot for entry in Registry(store).standing(game)), key=lambda bot: bot.label)
    return {bot.label: bot for bot in [*(each.bot for each in builtin_bots(game)), *standing]}


def default_bots(game: str, is_tuning: bool = False) -> list[str]:
    chosen = get_game(game)
    return [chosen.coach] if is_tuning else [each.bot.name for each in default_field(chosen)]


def bots_of(spec: Spec, store: Store) -> list[BotVersion]:
    """Only what passes here reaches the planners, which would take an unknown name for a path."""
    if isinstance(spec, Duel) and len(spec.bots) != 2:
        raise AleaError(f"A duel is between two bots, not {len(spec.bots)}. Choose one for each side.")
    choices = bot_choices(store, spec.game)
    versions = [entry.bot for entry in Registry(store).versions() if entry.bot.game == spec.game]
    known = choices | {pinned(bot): bot for bot in [*choices.values(), *versions]}
    names = spec.bots or default_bots(spec.game, isinstance(spec, Tuning))
    for name in names:
        if name not in known and (handle := name.partition("@")[0]) in choices:
            raise AleaError(f"This version of {handle} is not here any more. Launch the job anew.")
        if name not in known:
            raise unknown("built-in or registered bot", name[:120], choices)
    return [known[name] for name in names]


def _path(attachment: Attachment, folder: Path) -> Path:
    return folder / attachment.digest / attachment.name


def keep_attachments(spec: Spec, folder: Path) -> None:
    for attachment in spec.attachments():
        path = _path(attachment, folder)
        with files.writing_to(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        files.write_whole(path, attachment.content)


def _check_attachments(spec: Spec, folder: Path) -> None:
    for attachment in spec.attachments():
        path = _path(attachment, folder)
        if not path.is_file() or digest_of(path.read_bytes()) != attachment.digest:
            raise AleaError(f"{path} was changed or deleted. Restore it, or launch the job anew.")


def _typed(game: str, name: str, values: Iterable[Value], folder: Path) -> list[str]:
    """A rule's values as a command has them. The only paths among them lead into `folder`."""
    rules, typed = rules_of(get_game(game)), []
    if name not in rules:
        raise unknown("rule", name[:80], rules)
    takes_file = rules[name].takes == "file"
    for value in values:
        if isinstance(value, Attachment) and not takes_file:
            raise AleaError(f"Rule {name} takes no file. Give it a {rules[name].takes}.")
        if takes_file and not isinstance(value, Attachment) and value != rules[name].default:
            raise AleaError(f"Rule {name} takes {rules[name].default} or an upload. Upload the file.")
        typed.append(str(_path(value, folder) if isinstance(value, Attachment) else value))
    return typed


def _rules(spec: Spec, folder: Path) -> dict[str, str]:
    return {name: _typed(spec.game, name, [value], folder)[0] for name, value in spec.rules.items()}


def _varied(spec: Sweep, folder: Path) -> dict[str, list[str]]:
    return {
        name: list(map(str, values)) if name == PLAYERS else _typed(spec.game, name, values, folder)
        for name, values in spec.vary.items()
    }


def plan_of(order: Order, store: Store, folder: Path) -> Planned:
    """`folder` holds the attachments. No bot's code runs, and nothing is compiled or written."""
    spec = order.spec
    _check_attachments(spec, folder)
    bots = [pinned(bot) for bot in bots_of(spec, store)]
    shared: dict[str, Any] = {"games": spec.games, "players": spec.players, "seed": spec.seed}
    shared |= {"rules": _rules(spec, folder), "mean_time": order.mean_time}
    match spec:
        case Tournament():
            return plan_run(spec.game, bots, store, **shared)
        case Duel():
            DuelEstimate(spec.precision, most=1)  # or it would be refused only when its turn comes
            return plan_duel(spec.game, bots[0], bots[1], store, **shared)
        case Sweep():
            return plan_sweep(spec.game, _varied(spec, folder), bots, store, **shared)
        case Tuning():
            return plan_tuning(spec.game, store, bots=bots, points=spec.points, locks=spec.locks, **shared)


def manifests_of(spec: Spec, planned: Planned) -> list[Manifest]:
    """One for each time that it plays its `games`."""
    if isinstance(planned, SweepPlan):
        return [variant.manifest for variant in planned.record.variants]
    return [planned.run.manifest] * spec.runs if isinstance(planned, TuningPlan) else [planned.manifest]


def command_of(order: Order, store: Store) -> str:
    """It plays the same games in any folder of this machine. A name that the job has taken is left out."""
    spec, folder = order.spec, store.attachments
    bots = [_short(name) for name in spec.bots]
    flags: list[tuple[str, object]] = []
    if isinstance(spec, Sweep):
        flags += [("vary", f"{name}={_listed(values)}") for name, values in _varied(spec, folder).items()]
    flags += [("precision", spec.precision)] if isinstance(spec, Duel) else [("bots", ",".join(bots))]
    flags += [("games", parse_games(spec.games)), ("players", spec.players)]
    flags += [("rule", f"{name}={value}") for name, value in _rules(spec, folder).items()]
    if isinstance(spec, Tuning):
        flags += [("points", spec.points), *(("lock", lock) for lock in spec.locks), ("out", "tuned.csv")]
    if isinstance(spec, Tournament | Sweep):
        flags += [("name", None if order.stored_as else spec.name)]
    flags += [("mean-time", order.mean_time), ("seed", spec.seed), ("results", store)]
    words = [word for flag, value in flags if value is not None for word in (f"--{flag}", str(value))]
    return shlex.join(["alea", _VERBS[spec.kind], spec.game, *bots * isinstance(spec, Duel), *words])


def _short(pinned_name: str) -> str:
    """A built-in has one version."""
    handle, _, version = pinned_name.partition("@")
    return f"{handle}@{version[:8]}" if "/" in handle else handle


def _listed(values: list[str]) -> str:
    """The store's path may hold a comma."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(values)
    return text.getvalue()
