"""Turns a launch into the request that its command would make, and into that command."""

import csv
import io
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sim.engine.rule_fields import rules_of
from sim.errors import InvalidOptionError, Option, StoreError, UnknownNameError, as_flag, unknown
from sim.games import get_game
from sim.players.loaded import builtin_bots
from sim.service.launches.kinds import KINDS
from sim.service.launches.specs import Attachment, Launch, Order, Value, digest_of
from sim.store import Store, files
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.studies.sweep.request import PLAYERS
from sim.tournament.plan import default_field
from sim.tournament.requests import PlayRequest, entry_of

_ALWAYS_SPELLED = ("games", "precision")


def pinned(bot: BotVersion) -> str:
    return f"{bot.label}@{bot.version}"


def bot_choices(store: Store, game: str) -> dict[str, BotVersion]:
    """The built-in bots by `NAME`, then the standing ones by `AUTHOR/NAME`."""
    standing = sorted((entry.bot for entry in Registry(store).standing(game)), key=lambda bot: bot.label)
    return {bot.label: bot for bot in [*(each.bot for each in builtin_bots(game)), *standing]}


def default_bots(game: str, kind: str) -> list[str]:
    """A question of design is put to strong play."""
    chosen = get_game(game)
    return [each.bot.name for each in default_field(chosen)] if kind == "tournament" else [chosen.coach]


def bots_of(spec: Launch, store: Store) -> list[BotVersion]:
    """Only what passes here reaches the planners, which would take an unknown name for a path."""
    if spec.kind == "duel" and len(spec.bots) != 2:
        raise InvalidOptionError(
            f"A duel is between two bots, not {len(spec.bots)}. Choose one for each side."
        )
    choices = bot_choices(store, spec.game)
    versions = [entry.bot for entry in Registry(store).versions() if entry.bot.game == spec.game]
    known = choices | {pinned(bot): bot for bot in [*choices.values(), *versions]}
    # A report card without bots may take those of the run whose rules it has.
    names = spec.bots or ([] if spec.kind == "balance" else default_bots(spec.game, spec.kind))
    for name in names:
        if name not in known and (handle := name.partition("@")[0]) in choices:
            raise UnknownNameError(f"This version of {handle} is not here any more. Launch the job anew.")
        if name not in known:
            raise unknown("built-in or registered bot", name[:120], choices)
    return [known[name] for name in names]


def _path(attachment: Attachment, folder: Path) -> Path:
    return folder / attachment.digest / attachment.name


def keep_attachments(spec: Launch, folder: Path) -> None:
    for attachment in spec.attachments():
        path = _path(attachment, folder)
        with files.writing_to(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        files.write_whole(path, attachment.content)


def _typed(game: str, name: str, values: Iterable[Value], folder: Path) -> list[str]:
    """A rule's values as a command has them. The only paths among them lead into `folder`."""
    rules, typed = rules_of(get_game(game)), []
    if not (rule := rules.get(name)):
        raise unknown("rule", name[:80], rules)
    for value in values:
        if isinstance(value, Attachment) and rule.takes != "file":
            raise InvalidOptionError(f"Rule {name} takes no file. Give it a {rule.takes}.")
        if rule.takes == "file" and not isinstance(value, Attachment) and value != rule.default:
            raise InvalidOptionError(f"Rule {name} takes {rule.default} or an upload. Upload the file.")
        typed.append(str(_path(value, folder) if isinstance(value, Attachment) else value))
    return typed


def request_of(order: Order, folder: Path) -> PlayRequest:
    """`folder` holds the attachments. Its bots must pass `bots_of` before it is planned."""
    spec, kind = order.spec, KINDS[order.spec.kind].request
    options: dict[str, Any] = dict(spec.model_extra or {})
    if refused := options.keys() - kind.labels():
        raise unknown("option", min(refused)[:80], kind.labels())
    options |= {"a": spec.bots[0], "b": spec.bots[1]} if spec.kind == "duel" else {"bots": spec.bots or None}
    if spec.vary and "vary" not in kind.model_fields:
        raise InvalidOptionError("Only a sweep or a search takes ", Option("vary"), ". Leave it out.")
    if "vary" in kind.model_fields:
        options["vary"] = {
            name: list(map(str, values)) if name == PLAYERS else _typed(spec.game, name, values, folder)
            for name, values in spec.vary.items()
        }
    rules = {name: _typed(spec.game, name, [value], folder)[0] for name, value in spec.rules.items()}
    return kind(game=spec.game, rules=rules, mean_time=order.mean_time, **options)


def plan_of(order: Order, store: Store, folder: Path) -> Any:
    """No bot's code runs, and nothing is compiled or written."""
    for attachment in order.spec.attachments():
        path = _path(attachment, folder)
        if not path.is_file() or digest_of(path.read_bytes()) != attachment.digest:
            raise StoreError(f"{path} was changed or deleted. Restore it, or launch the job anew.")
    bots_of(order.spec, store)
    return KINDS[order.spec.kind].plan(request_of(order, folder), store)


def command_of(order: Order, store: Store) -> str:
    """It plays the same games in any folder of this machine. A name that the job has taken is left out."""
    request, arguments, flags = request_of(order, store.attachments), [], []
    for name, field in type(request).model_fields.items():
        value, entry = getattr(request, name), entry_of(field)[0]
        if entry == "argument":
            arguments.append(value if name == "game" else _short(value))
        elif entry == "switch":
            flags += [as_flag(Option(name))] if value else []
        elif name in _ALWAYS_SPELLED or (value != field.default and not (name == "name" and order.stored_as)):
            flags += [word for text in _as_typed(name, value) for word in (as_flag(Option(name)), text)]
    if order.spec.kind == "tuning":
        flags += ["--out", "tuned.csv"]
    return shlex.join(["alea", KINDS[order.spec.kind].verb, *arguments, *flags, "--results", str(store)])


def command_for_launch(spec: Launch, store: Store) -> str:
    """Of one without files or registered bots."""
    return command_of(Order(spec=spec, mean_time=None), store)


def _as_typed(name: str, value: Any) -> list[str]:
    """What follows the flag, for each time that it is given."""
    if name == "bots":
        return [",".join(map(_short, value))]
    if isinstance(value, dict):
        return [f"{key}={_listed(each) if isinstance(each, list) else each}" for key, each in value.items()]
    return list(value) if isinstance(value, tuple) else [str(value)]


def _short(pinned_name: str) -> str:
    """A built-in has one version."""
    handle, _, version = pinned_name.partition("@")
    return f"{handle}@{version[:8]}" if "/" in handle else handle


def _listed(values: list[str]) -> str:
    """The store's path may hold a comma."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(values)
    return text.getvalue()
