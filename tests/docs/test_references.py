"""What the manual names exists, and its reference pages leave nothing out."""

import importlib
import inspect
import os
import re
import shlex
from pathlib import Path

import pytest

import sim
from sim import Rng, pettingzoo
from sim.engine.faults import FaultKind
from sim.engine.sample import sample_rows
from sim.games import chip_trick, game_names, get_game
from sim.players.builtin import builtins
from sim.store.manifest import Manifest
from tests.docs.blocks import CLONE, PAGES, README, Page, page
from tests.docs.following import command_named, commands_in, flags_of

SOURCES = ("sim", "dashboard", "bots", "examples", "training", "tests")
BOT_REFERENCE = page("bot-reference.md")
every_page = pytest.mark.parametrize("shown", PAGES, ids=str)
every_game = pytest.mark.parametrize("name", game_names())


def quoted(text):
    return set(re.findall(r"`([\w-]+)", text))


def commands_on(shown):
    """In its blocks, whether they are run or not, and in its sentences."""
    in_blocks = [words for block in shown.blocks if block.language == "sh" for words in commands_in(block)]
    spans = [span for span in shown.code_spans if span.startswith(("alea ", "make ", "python ", "pytest "))]
    return [*in_blocks, *map(shlex.split, spans)]


def all_commands(*words):
    command = command_named(words)
    if not hasattr(command, "commands"):
        return [words]
    return [found for name in command.commands for found in all_commands(*words, name)]


def leads_somewhere(link, source):
    file, _, anchor = link.partition("#")
    target = source.parent / file if file else source
    return target.exists() and (not anchor or anchor in Page(target).anchors)


@every_page
def test_links_lead_to_a_file_and_a_heading(shown):
    links = [link for link in shown.links if not link.startswith("http")]
    assert [link for link in links if not leads_somewhere(link, shown.path)] == []


def test_the_index_lists_every_page():
    assert set(page("README.md").links) >= {each.path.name for each in PAGES} - {"README.md"}
    assert "docs/README.md" in README.links


@every_page
def test_paths_in_the_source_exist(shown):
    # A game's folder and the store have a `bots` too.
    start = "|".join([*(set(SOURCES) - {"bots"}), "bots/chip_trick", "bots/dice216"])
    text = "\n".join([*shown.code_spans, *(block.text for block in shown.blocks)])
    paths = re.findall(rf"(?<![\w/.])(?:{start})/[\w/.]*", text)
    assert [path for path in paths if not (CLONE / path).exists()] == []


@every_page
def test_commands_flags_and_targets_exist(shown):
    targets = re.findall(r"^([\w-]+):", (CLONE / "Makefile").read_text("utf-8"), re.MULTILINE)
    for words in commands_on(shown):
        programs = [Path(word).name for word in words[:-1]]
        if "alea" in programs and "useradd" not in words:
            rest = words[len(programs) - programs[::-1].index("alea") :]
            assert command_named(rest), words
            assert {word for word in rest if word.startswith("--")} <= flags_of(command_named(rest)), words
        elif words[0] == "make":
            assert set(words[1:]) <= set(targets), words
        elif words[:2] == ["python", "-m"]:
            groups = words[3:] if words[2] == "tests.benchmarks" else []
            for module in (words[2], *(f"{words[2]}.{group}" for group in groups)):
                assert importlib.util.find_spec(module), words


def test_pages_that_the_source_names_exist():
    files = [CLONE / "Makefile", CLONE / "pyproject.toml", CLONE / "results/README.md"]
    files += [
        file for folder in SOURCES for kind in ("py", "ipynb") for file in (CLONE / folder).rglob(f"*.{kind}")
    ]
    named = {
        (link, os.path.relpath(file, CLONE))
        for file in files
        for link in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))
        if not file.is_relative_to(CLONE / "tests/store")
    }
    assert len(named) > 20
    assert [each for each in named if not leads_somewhere(each[0], README.path)] == []


def test_the_reference_has_every_command_and_flag_and_no_other_flag():
    text = page("commands.md").text
    assert [words for words in all_commands() if not re.search(rf"`(alea )?{words[-1]}\b", text)] == []
    flags = {flag for words in [(), *all_commands()] for flag in flags_of(command_named(words))}
    assert set(re.findall(r"(?<!-)--[a-z][a-z-]*", text)) == flags | {"--help"}


def test_the_reference_has_every_public_name_of_sim():
    text = page("python.md").text + BOT_REFERENCE.text
    assert [name for name in sim.__all__ if not re.search(rf"`(sim\.|@)?{name}\b", text)] == []
    assert [name for name in vars(sim.Run) if not name.startswith("_") and f"`Run.{name}" not in text] == []


def test_the_reference_has_every_fault_and_field_of_the_manifest():
    faults = {kind.label for kind in FaultKind if kind}
    assert faults <= quoted(page("security.md").section("Limits and faults"))
    assert set(Manifest.model_fields) <= quoted(page("formats.md").section("The store"))


@every_game
def test_a_games_page_has_every_option_and_built_in_bot(name):
    game, shown = get_game(name), page(f"{name}.md")
    assert set(game.options.model_fields) <= quoted(shown.section("Options"))
    assert set(builtins(game)) <= quoted(shown.section("Built-in bots"))


@every_game
def test_the_reference_has_every_field_column_and_public_name_of_a_game(name):
    def quoted_in(title):
        return quoted(BOT_REFERENCE.section(title))

    game = get_game(name)
    package, views = importlib.import_module(game.package), game.module("view")
    records = [views.Rules, views.Event, *(getattr(package, public) for public in package.__all__)]
    parts = {field for record in records for field in getattr(record, "_fields", ())}
    assert {*package.__all__, *game.view._fields, *parts} <= quoted_in(f"The view of {game.title}")
    rules = game.options().record(2)
    columns = game.batch_views(sample_rows(game, rules, 2, 1), rules).dtype.names
    assert set(columns) <= quoted_in("Batch bots") | set(game.view._fields)
    assert set(inspect.signature(package.make_view).parameters) <= quoted_in("Views for tests")
    assert {method for method in vars(Rng) if not method.startswith("_")} <= quoted_in("`rng`")


def test_the_reference_has_every_member_of_a_state():
    members = [name for name in vars(chip_trick.State) if not name.startswith("_")]
    assert [name for name in members if f"| `{name}" not in BOT_REFERENCE.section("The forward model")] == []


@every_game
def test_an_observation_has_the_documented_length_at_every_table(name):
    tables = (pettingzoo.env(name, players=players) for players in get_game(name).players)
    ((length,),) = {each.observation_space("player_0")["observation"].shape for each in tables}
    assert f"`{name}`: {length} numbers" in page("learning.md").text
