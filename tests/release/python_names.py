"""What a program, a bot or a third game imports, and the members of the objects that it is handed."""

import dataclasses
import importlib
import inspect

import sim

PUBLIC_MODULES = ("sim", "sim.games.chip_trick", "sim.games.dice216", "sim.gym", "sim.pettingzoo")
# The rest of these modules is private, so their `__all__` would not do.
FOR_GAMES = {
    "sim.engine.bits": ("count", "has", "lowest", "members", "natural", "nth"),
    "sim.engine.chance": ("below", "word"),
    "sim.engine.compilable": ("compilable",),
    "sim.engine.game": ("Game", "Record", "layouts"),
    "sim.engine.options": ("GameOptions",),
    "sim.engine.seats": ("per_seat",),
    "sim.engine.view": ("Field", "View"),
}
# Of these classes a game uses only some members; the others are the engine's.
_ONLY_MEMBERS = {
    "Game": ("check_players", "rules_record", "seats"),
    "GameOptions": ("most_moves", "record"),
    "Field": (),
}
_NEVER_CALLED_BY_USERS = ("AleaError", "GameOptions", "Run", "State", "View")
_POSITIONS = {
    "chip-trick": ("sim.games.chip_trick", {"hand": (1, 2, 4, 10)}),
    "216": ("sim.games.dice216", {"dice": (1, 2, 3)}),
}


def python_names():
    exported = {name: importlib.import_module(name).__all__ for name in PUBLIC_MODULES}
    facts = {}
    for module_name, names in (exported | FOR_GAMES).items():
        module = importlib.import_module(module_name)
        for name in names:
            if hasattr(module, name):
                facts |= facts_of(f"{module_name}.{name}", getattr(module, name))
    for game in _POSITIONS:
        facts |= _records_in_views(game) | _environment(game)
    return facts


def facts_of(path, thing):
    name = path.rpartition(".")[2]
    if name == "Record":  # only for annotations
        return {path: {}}
    if inspect.isclass(thing):
        constructor = {} if name in _NEVER_CALLED_BY_USERS else {"parameters": _parameters(thing)}
        return {path: constructor} | _members(path, thing, _ONLY_MEMBERS.get(name))
    return {path: {"parameters": _parameters(thing)} if callable(thing) else {"value": thing}}


def _parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name.lower()}
        | ({} if each.default is each.empty else {"default": _literal(each.default)})
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]


def _literal(value):
    is_literal = isinstance(value, int | float | str | tuple | None)
    return repr(value) if is_literal else "an object"


def _members(path, kind, only=None):
    ours = [base for base in kind.__mro__ if not base.__module__.startswith(("builtins", "pettingzoo"))]
    names = {name for base in ours for name in vars(base) if not name.startswith("_")}
    facts = {}
    for name in sorted(names if only is None else names.intersection(only)):
        member = getattr(kind, name)
        facts[f"{path}.{name}"] = {"parameters": _parameters(member)} if callable(member) else {"read": True}
    if dataclasses.is_dataclass(kind):
        facts |= {f"{path}.{field.name}": {"read": True} for field in dataclasses.fields(kind)}
    if issubclass(kind, tuple):
        facts |= {f"{path}.{name}": {"place": place} for place, name in enumerate(kind._fields)}
        if kind.__name__ != "Rules":  # a game may gain options, but bots unpack the other records
            facts[f"len({path})"] = {"value": len(kind._fields)}
    return facts


def _records_in_views(game):
    """No module exports their classes."""
    module_name, position = _POSITIONS[game]
    module = importlib.import_module(module_name)
    state = module.sample_state(module.make_view(**position), sim.Rng(0))
    while not state.mover_view().history:
        state.apply(state.legal[-1])
    view, path = state.mover_view(), f"{module_name}.View"
    facts = _members(f"{path}.rules", type(view.rules)) | _members(f"{path}.history[]", type(view.history[0]))
    return facts | {
        f"{path}.rules.{name} by default": {"value": value} for name, value in view.rules._asdict().items()
    }


def _environment(game):
    path, environment = f"sim.pettingzoo.env({game!r})", sim.pettingzoo.env(game)
    environment.reset(seed=0)
    table, agent = environment.unwrapped, environment.agent_selection
    facts = _members(path, type(table))
    facts |= {f"{path}.{name}": {"read": True} for name in vars(table) if not name.startswith("_")}
    facts[f"{path}.possible_agents"] = {"value": environment.possible_agents}
    # A trained network fits only these sizes.
    for name, array in environment.observe(agent).items():
        facts[f"{path}.observe()[{name!r}]"] = {"dtype": str(array.dtype), "shape": list(array.shape)}
    return facts
