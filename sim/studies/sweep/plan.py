"""Checks every variant of a sweep, and plans a run for each. Nothing is played or stored."""

import itertools
import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine.game import Game
from sim.engine.options import GameOptions, rule_name
from sim.errors import AleaError, InvalidOptionError, Option, unknown
from sim.games import get_game
from sim.paths import user_path
from sim.players.bundle import Bundle
from sim.store import Store
from sim.store.runs import copies_to_keep
from sim.store.sweeps import SweepFolder, SweepRecord, Variant
from sim.studies.sweep.parameters import VariedParameters
from sim.studies.sweep.request import MOST_VARIANTS, PLAYERS, SweepRequest
from sim.tournament.alike import with_rules_in
from sim.tournament.plan import load_bots, plan_for, playable, seed_or_random

_MOST_PROBLEMS = 10
_VARY = Option("vary")

Axes = dict[str, list[Any]]


class SweepPlan(NamedTuple):
    record: SweepRecord
    bundles: dict[str, Bundle]  # by version

    def copies(self) -> dict[str, bytes]:
        return copies_to_keep({version: bundle.files for version, bundle in self.bundles.items()}, {})


class _Setting(NamedTuple):
    given: dict[str, Any]  # of what is varied, as the user gave it
    options: GameOptions
    players: int | None


def with_variants_of_its_sweep(request: SweepRequest, store: Store) -> SweepRequest:
    """What the request itself varies or sets comes first."""
    if request.like is None:
        return request
    variants = SweepFolder.open(store, request.like).record.variants
    whole = with_rules_in(variants[0].manifest, request)
    own = {*map(rule_name, [*request.vary, *request.rules]), *([PLAYERS] if request.players else [])}
    vary: Axes = {}
    for name in (name for name in variants[0].values if name not in own):
        # A deck is shown by its name, and only the variant's options have its cards.
        by_label = {
            each.values[name]: dict(playable(each.manifest)[1]).get(name, each.values[name])
            for each in variants
        }
        vary[name] = list(by_label.values())
    vary |= request.vary
    taken = set(map(rule_name, vary)) - set(map(rule_name, request.rules))
    rules = {name: value for name, value in whole.rules.items() if name not in taken}
    players = request.players if PLAYERS in taken else whole.players
    return whole.model_copy(update={"vary": vary, "rules": rules, "players": players, "like": None})


def plan_sweep(given: SweepRequest, store: Store) -> SweepPlan:
    request = with_variants_of_its_sweep(given, store)
    game, fixed = get_game(request.game), {rule_name(name): value for name, value in request.rules.items()}
    rules = [PLAYERS, *game.options.rule_fields()]
    axes = _axes(request.vary, rules, fixed, has_own_bots=request.bots is not None)
    if PLAYERS in axes and (request.players is not None or request.fixed_seats):
        size = Option("fixed_seats" if request.fixed_seats else "players")
        raise InvalidOptionError(size, " and ", _VARY, " players both set the table size. Remove one.")
    players = len(request.bots) if request.bots and request.fixed_seats else request.players
    settings = _settings(game, axes, rules, fixed, players)
    loaded_bots, notes = load_bots(game, request, store)
    parameters = VariedParameters([name for name in axes if name not in rules], loaded_bots, rules)
    for setting in settings:
        setting.given.update(
            {name: parameters.value(name, setting.given[name]) for name in axes if name not in rules}
        )
    request = request.model_copy(update={"seed": seed_or_random(request.seed)})

    variants, repeats, bundles = [], Counter[str](), dict[str, Bundle]()
    for setting, values in zip(settings, _values_shown(settings), strict=True):
        own = request.model_copy(update={"players": setting.players}) if PLAYERS in axes else request
        manifest, used = plan_for(game, setting.options, parameters.bots_with(setting.given), own, notes)
        bundles |= used
        shown = {
            field: {name: values.get(name, value) for name, value in getattr(manifest, field).items()}
            for field in ("rules", "changed_rules")
        }
        label = _label(values)
        repeats[label] += 1
        if repeats[label] > 1:
            label += f" #{repeats[label]}"
        variants.append(Variant(label=label, values=values, manifest=manifest.model_copy(update=shown)))
    return SweepPlan(SweepRecord(variants=tuple(variants)), bundles)


def _label(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _axes(vary: Axes, rules: Sequence[str], fixed: Mapping[str, Any], has_own_bots: bool) -> Axes:
    """A name that is no rule's is left for the bots' parameters."""
    axes = Axes()
    for typed, values in vary.items():
        name = rule_name(typed) if rule_name(typed) in rules else typed.strip()
        if name not in rules and not has_own_bots:
            raise unknown("rule to vary", typed, rules)
        if name in axes:
            raise InvalidOptionError(_VARY, f" gives {name} twice. List all its values once, with commas.")
        if name in fixed:
            raise InvalidOptionError(Option("rules"), f" sets {name}, and ", _VARY, " varies it. Remove one.")
        axes[name] = values
    count = math.prod(map(len, axes.values()))
    if count < 2:
        fix = "A sweep compares at least two variants. List the values to try, the current one first, as "
        raise InvalidOptionError(fix, _VARY, f" {next(iter(axes), PLAYERS)}=A,B.")
    if count > MOST_VARIANTS:
        limit = f"a sweep has at most {MOST_VARIANTS}"
        raise InvalidOptionError(_VARY, f" makes {count:,} variants, but {limit}. List fewer values.")
    return axes


def _settings(
    game: Game, axes: Axes, known: Sequence[str], fixed: Mapping[str, Any], players: int | None
) -> list[_Setting]:
    """The grid, with its last name changing fastest; or one error that names all that is wrong with it."""
    settings, problems = [], dict[str, list[str]]()
    read: dict[tuple[str, int], Any] = {}  # so that a file is read once, and all variants get the same
    for places in itertools.product(*(range(len(values)) for values in axes.values())):
        chosen = dict(zip(axes, places, strict=True))
        given = {name: axes[name][place] for name, place in chosen.items()}
        rules = {**fixed, **{name: value for name, value in given.items() if name in known}}
        try:
            size = _table_size(rules.pop(PLAYERS)) if PLAYERS in given else players
            keys = {name: (name, chosen.get(name, 0)) for name in rules}
            options = game.options.parse({name: read.get(keys[name], rules[name]) for name in rules})
            read |= {key: getattr(options, name) for name, key in keys.items()}
            options.record(game.default_players if size is None else size)
            settings.append(_Setting(given, options, size))
        except AleaError as error:
            problems.setdefault(str(error), []).append(_label(given)[:200])
    if len(problems) == 1 and not settings:
        raise InvalidOptionError(*problems)
    if problems:
        lines = [f"With {labels[0]}: {problem}" for problem, labels in problems.items()]
        if len(lines) > _MOST_PROBLEMS:
            lines[_MOST_PROBLEMS:] = [f"And {len(lines) - _MOST_PROBLEMS} more."]
        raise InvalidOptionError("\n".join(lines))
    return settings


def _table_size(value: Any) -> int:
    try:
        return int(str(value))
    except ValueError:
        shown = str(value)[:40]
        raise InvalidOptionError(f"A table cannot have {shown!r} players. Give whole numbers.") from None


def _values_shown(settings: Sequence[_Setting]) -> list[dict[str, Any]]:
    """As reports show them. Files of one name get as much of their paths as tells them apart."""
    shown = [{**setting.given, **setting.options.shown(), PLAYERS: setting.players} for setting in settings]
    values = [{name: each[name] for name in settings[0].given} for each in shown]
    for name in settings[0].given:
        paths = {
            variant: Path(os.path.abspath(user_path(given)))  # noqa: PTH100  (links keep their names)
            for variant, setting in enumerate(settings)
            if isinstance(given := setting.given[name], str | Path)
            and Path(given).name == shown[variant][name]
        }
        for variant, path in paths.items():
            values[variant][name] = _shortest_end(path, set(paths.values()) - {path})
    return values


def _shortest_end(path: Path, others: set[Path]) -> str:
    for length in range(1, len(path.parts)):
        if all(other.parts[-length:] != path.parts[-length:] for other in others):
            return "/".join(path.parts[-length:])
    return path.as_posix()
