"""The comparison fails on what would break a program, names it, and lets the rest pass."""

from typing import Annotated, NamedTuple

import pytest
from typer import Option, Typer

from tests.release.command_line import commands_of
from tests.release.compare import breaks
from tests.release.outputs import Fields
from tests.release.python_names import facts_of

Games = Annotated[int, Option("--games", "-g")]


def released(game: str, games: Games = 10, quiet: bool = False): ...
def extended(title: str, seed: str = "", games: Games = 10, quiet: bool = False, loud: bool = False): ...
def without_flag(game: str, games: Games = 10): ...
def without_short_form(game: str, games: int = 10, quiet: bool = False): ...
def with_other_default(game: str, games: Games = 20, quiet: bool = False): ...
def with_value(game: str, games: Games = 10, quiet: Annotated[int, Option("--quiet")] = 0): ...
def with_new_argument(game: str, bot: str, games: Games = 10, quiet: bool = False): ...


def command(function):
    app = Typer(add_completion=False)
    app.command()(function)
    return commands_of(app)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (extended, []),
        (without_flag, ["alea --quiet is gone", "alea --no-quiet is gone"]),
        (without_short_form, ["alea -g is gone"]),
        (with_other_default, [f"alea {flag}: default was 10 and is now 20" for flag in ("--games", "-g")]),
        (with_value, ["alea --quiet: takes was 'nothing' and is now 'integer'", "alea --no-quiet is gone"]),
        (with_new_argument, ["alea: <argument 2> is now required"]),
    ],
)
def test_commands(function, expected):
    assert breaks(command(released), command(function)) == expected


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda game, games=10, bots=None, *, name="", seed=None, **more: 0, None),
        (lambda game="216", games=10, seed=None: 0, None),
        (lambda game, games=10, *, key=None: 0, "the parameter seed is gone"),
        (lambda game, bots=None, games=10, *, seed=None: 0, "games is no longer argument 2"),
        (lambda game, *, games=10, seed=None: 0, "games is no longer argument 2"),
        (lambda game, games=20, *, seed=None: 0, "the default of games was 10 and is now 20"),
        (lambda game, games=10, *, seed: 0, "the default of seed was None and is now gone"),
        (lambda game, games=10, *, seed=None, name: 0, "name is now required"),
    ],
)
def test_signatures(function, expected):
    old = facts_of("sim.run", lambda game, games=10, *, seed=None: 0)
    assert breaks(old, facts_of("sim.run", function)) == ([f"sim.run: {expected}"] if expected else [])


def test_a_class_keeps_its_members_and_a_property_stays_one():
    old = type("Run", (), {"name": property(str), "games": lambda self: 0, "_private": 0})
    new = type("Run", (), {"name": lambda self: "", "plot": lambda self: 0})
    gone, changed = breaks(facts_of("sim.Run", old), facts_of("sim.Run", new))
    assert gone == "sim.Run.games is gone"
    assert changed.startswith("sim.Run.name is another kind of thing")


def test_a_record_that_bots_unpack_keeps_its_length():
    class Old(NamedTuple):
        seat: int

    class New(NamedTuple):
        seat: int
        chip: int = 0

    assert breaks(facts_of("Event", Old), facts_of("Event", New)) == ["len(Event): value was 1 and is now 2"]


def fields(value):
    found = Fields()
    found.add("json", value)
    return found.facts()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"notes": ["Other words."], "new": 1, "flag": "open"}, None),
        ({"notes": [], "bots": [{"elo": 1}, {"elo": None}]}, None),
        ({"bots": [{"rating": 1.5}]}, "json.bots[].elo is gone"),
        ({"bots": []}, "json.bots[].elo is gone"),
        ({"games": 3.0}, "json.games: types was ['integer'] and is now ['number']"),
        ({"games": None}, "json.games: types was ['integer'] and is now ['null']"),
        ({"notes": [{"text": "Words."}]}, "json.notes[]: types was ['text'] and is now ['object']"),
    ],
)
def test_json(change, expected):
    old = {"games": 3, "flag": None, "notes": ["Words."], "bots": [{"elo": 1.5}]}
    assert breaks(fields(old), fields(old | change)) == ([expected] if expected else [])
