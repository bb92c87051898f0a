"""A person's game against the engine's, the bots' processes, and the buttons that stand for moves."""

import itertools
import os
import random

import numpy as np
import psutil
import pytest

from dashboard.play.panel import Panel, panel_of
from sim.engine import bits
from sim.engine.play import Fixtures, play_games
from sim.engine.position import Position
from sim.errors import AleaError
from sim.games import get_game
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtin_decision, inline_policy
from sim.players.hosts.pool import HostPool
from sim.players.limits import Limits
from sim.players.loaded import registered_bot
from sim.replay.person_game import PersonGame
from sim.service.access import VISITOR, NotAllowedError, NotFoundError, OverLimitError, Viewer
from sim.service.play import open_games as open_games_module
from sim.service.play.open_games import OpenGames, opponents
from sim.store import Store
from sim.store.registry import Registry
from tests.support.bot_files import now_and_then
from tests.support.registering import register_unchecked
from tests.support.waiting import wait_until

CHIPS, DICE = get_game("chip-trick"), get_game("216")
SHORT = {"tiles_to_win": 1}
NOSY = """\
try:
    seen = open({secret!r}).read()
except OSError:
    seen = "denied"
raise ValueError(os.getpid(), seen)"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("play")
    (folder / "secret").write_text("read")
    register_unchecked(folder, "ann", "steady")
    register_unchecked(folder, "ann", "shaky", now_and_then("return 99", 0.03))
    register_unchecked(folder, "ann", "nosy", NOSY.format(secret=str(folder / "secret")), "import os")
    register_unchecked(folder, "bob", "gone")
    Registry(Store(folder)).retire(("chip-trick", "bob", "gone"))
    return folder


def carry_on():
    pass


def hosts():
    """They are the children of this process's zygotes."""
    parents = {process.pid: process.info["ppid"] for process in psutil.process_iter(["ppid"])}
    return {pid for pid, parent in parents.items() if parents.get(parent) == os.getpid()}


def finish(open_games, table):
    while not (scene := open_games.scene(table, carry_on)).ending:
        assert open_games.play(table, scene.number, scene.position.legal[0])
    return scene


def by_the_engine(game, seed, bots, store):
    """The outcome of game 0 between these versions."""
    rules = game.options().record(len(bots))
    stored = {entry.bot.version: entry for entry in Registry(Store(store)).standing()}

    def policy(seat, bot):
        if bot.builtin:
            return inline_policy(game, bot.name)
        return pool.policy(BotFunction(bot.name, bot.game, bot.form, "", bot.version, bot.name), seat)

    def bundle_of(bot_function):
        return registered_bot(stored[bot_function.content_hash], Store(store)).bundle

    with HostPool(game, rules, Limits(), bundle_of) as pool:
        fixtures = Fixtures(np.array([0]), np.array([0]), np.arange(len(bots))[None])
        return play_games(
            game, rules, seed, fixtures, [*itertools.starmap(policy, enumerate(bots))]
        ).outcomes[0]


def as_a_person(game, seed, known, imitated, against, seat, store):
    """The end of a game in which the person moves as the built-in `imitated` does, and the engine's."""
    chosen = [known[label] for label in against]
    person_game = PersonGame(game, game.options(), chosen, seat, seed, Store(store), carry_on)
    while not (scene := person_game.play_on(carry_on)).ending:
        position = scene.position
        move = builtin_decision(game, imitated).call(position.row(), 0, position.rules, 0)
        assert person_game.play(scene.number, move)
    person_game.rest()
    bots = [each.bot for each in chosen]
    outcome = by_the_engine(game, seed, [*bots[:seat], known[imitated].bot, *bots[seat:]], store)
    assert (scene.position.scores, scene.position.winners, scene.number) == (
        tuple(outcome["score"][: len(scene.names)]),
        bits.members(int(outcome["winners"])),
        outcome["moves"],
    )
    return scene, outcome


@pytest.mark.parametrize(("game", "imitated"), [(CHIPS, "careful"), (DICE, "hasty")])
def test_at_every_table_size_a_game_goes_as_the_engine_plays_it(game, imitated, store):
    known = opponents(Store(store), game.name)
    for players in game.players:
        against = ["random"] * (players - 1)
        scene, _ = as_a_person(game, f"seed {players}", known, imitated, against, players // 2, store)
        assert scene.names[players // 2] == "You"
        assert len(set(scene.names)) == game.seats(players)
        assert scene.ending.verdict.startswith("You") == (scene.seat in scene.position.winners)


def test_a_fault_forfeits_as_in_a_run_and_the_game_goes_on(store):
    known, wins_lost = opponents(Store(store), "chip-trick"), 0
    for seed in map(str, range(4)):
        scene, outcome = as_a_person(CHIPS, seed, known, "highest", ["ann/shaky"] * 2, 1, store)
        assert len(scene.forfeits) == np.count_nonzero(outcome["fault"])
        on_the_table = Position(CHIPS, scene.position.rules, scene.position.state).winners
        wins_lost += on_the_table != scene.position.winners
    assert wins_lost


def test_a_users_bot_is_confined_and_only_its_author_reads_its_fault_after_the_game(store):
    open_games, ann = OpenGames(Store(store)), Viewer("author", "ann")
    table = open_games.start("chip-trick", ["ann/nosy", "ann/nosy"], SHORT, carry_on, seat=2)
    scene = open_games.scene(table, carry_on)
    assert scene.forfeits[0].startswith("ann/nosy[0] has forfeited (exception)")
    assert open_games.fault_messages(table, ann) == []
    assert "denied" not in repr(end := finish(open_games, table))
    assert end.ending.verdict == "You win."
    first, second = open_games.fault_messages(table, ann)
    assert first.partition("Error")[2] != second.partition("Error")[2], "The seats shared a process."
    assert all("denied" in message and f"({os.getpid()}," not in message for message in (first, second))
    assert (
        open_games.fault_messages(table, VISITOR)
        == open_games.fault_messages(table, Viewer("author", "bob"))
        == []
    )


def test_a_second_click_a_late_one_and_an_illegal_move_change_nothing(store):
    open_games = OpenGames(Store(store))
    table = open_games.start("chip-trick", ["random", "random"], {}, carry_on, seat=0)
    first, second, *_ = open_games.scene(table, carry_on).position.legal
    assert [open_games.play(table, 0, move) for move in (63, first, first, second)] == [
        False,
        True,
        False,
        False,
    ]
    assert not open_games.play(table, 1, second), "It moved for a bot."
    scene = open_games.scene(table, carry_on)
    assert not open_games.play(table, 0, scene.position.legal[0])
    assert not open_games.play("no such table", scene.number, scene.position.legal[0])
    assert open_games.hint(table, 0, carry_on) is None
    assert [told.seat for told in open_games.scene(table, carry_on).news[:3]] == [0, 1, 2]
    assert open_games.scene(table, carry_on).story == scene.story


def test_the_hint_is_the_coachs_move(store):
    open_games, differences = OpenGames(Store(store)), 0
    table = open_games.start("216", ["hasty"], {}, carry_on)
    while not (scene := open_games.scene(table, carry_on)).ending:
        position, hint = scene.position, open_games.hint(table, scene.number, carry_on)
        assert hint.move == builtin_decision(DICE, "expert").call(position.row(), 0, position.rules, 0)
        assert hint.words.endswith(
            f"expert {DICE.module('words').describe_move(position.view(), hint.move)}."
        )
        differences += hint.move != position.legal[0]
        open_games.play(table, scene.number, hint.move)
    assert differences


def test_processes_are_bounded_end_when_idle_and_start_again(store, monkeypatch):
    monkeypatch.setattr(open_games_module, "MOST_WITH_HOSTS", 2)
    monkeypatch.setattr(open_games_module, "HOSTS_KEPT_SECONDS", 10**6)
    open_games, before = OpenGames(Store(store)), hosts()
    tables = [open_games.start("chip-trick", ["ann/steady"] * 2, SHORT, carry_on, seat=2) for _ in range(3)]
    counts = [len(open_games.scene(table, carry_on) and hosts() - before) for table in tables]
    assert counts == [2, 4, 4]
    open_games.leave(tables[1])
    assert finish(open_games, tables[2]).forfeits == ()
    assert hosts() == before

    monkeypatch.setattr(open_games_module, "HOSTS_KEPT_SECONDS", 0.01)
    while (scene := open_games.scene(tables[0], carry_on)).number < 9:  # by then, the bots were asked again
        open_games.play(tables[0], scene.number, scene.position.legal[0])
    wait_until(lambda: hosts() == before)
    assert finish(open_games, tables[0]).forfeits == ()


def test_a_full_server_says_so_until_a_game_ends_or_is_abandoned(store, monkeypatch):
    monkeypatch.setattr(open_games_module, "MOST_TABLES", 2)
    open_games = OpenGames(Store(store))

    def start():
        return open_games.start("216", [], {"target": 10}, carry_on)

    older, newer = start(), start()
    with pytest.raises(OverLimitError, match="All 2 tables are taken"):
        start()
    seed = finish(open_games, newer).ending.seed
    third = open_games.rematch(newer, carry_on)
    monkeypatch.setattr(open_games_module, "ABANDONED_MINUTES", 0)
    start()
    for table in (older, newer):
        with pytest.raises(NotFoundError, match="no longer here"):
            open_games.scene(table, carry_on)
    again = finish(open_games, third)
    assert (again.options.target, again.ending.seed != seed) == (10, True)


def test_one_person_cannot_take_the_tables_of_others(store, monkeypatch):
    monkeypatch.setattr(open_games_module, "MOST_TABLES_A_PERSON", 2)
    open_games = OpenGames(Store(store))

    def start(person):
        return open_games.start("216", [], {"target": 10}, carry_on, person=person)

    first, second, others = start("ann"), start("ann"), start("bob")
    finish(open_games, others)
    for more in (lambda: start("ann"), lambda: open_games.rematch(others, carry_on, "ann")):
        with pytest.raises(OverLimitError, match="One person may have 2 tables"):
            more()
    finish(open_games, first)
    assert all(map(open_games.is_in_play, (second, start("ann"), start("bob"))))
    with pytest.raises(NotFoundError):
        open_games.scene(first, carry_on)


def test_only_standing_bots_play_and_only_where_they_can_be_confined(store, monkeypatch):
    open_games = OpenGames(Store(store))
    for against, cause in (
        (["bob/gone"], "Unknown opponent"),
        ([str(store / "secret")], "Unknown opponent"),
        (["random"] * 4, "for 2 to 4 players"),
    ):
        with pytest.raises(AleaError, match=cause):
            open_games.start("chip-trick", against, {}, carry_on)
    monkeypatch.setattr(open_games_module, "confinement_gap", lambda: "Bots are not confined.")
    with pytest.raises(NotAllowedError, match="Only built-in bots"):
        open_games.start("chip-trick", ["ann/steady"], {}, carry_on)
    assert open_games.is_in_play(open_games.start("chip-trick", ["random"], {}, carry_on))


@pytest.mark.parametrize(("game", "rules"), [(CHIPS, SHORT), (DICE, {"starting_help": 8, "target": 40})])
def test_the_buttons_offer_every_legal_move_and_no_other(game, rules):
    position, rng = Position.dealt(game, game.options(**rules).record(3), 5), random.Random(1)
    picks = [frozenset(bits.members(dice)) for dice in range(8)]
    while position.legal:
        view = position.view()
        for panel in (panel_of(game), Panel(game)):
            offered = {choice.move for picked in picks for choice in panel.choices(view, picked)}
            assert offered - {None} == set(position.legal)
            for move in position.legal:
                assert move in [choice.move for choice in panel.choices(view, panel.dice_of(move))]
        position.play(rng.choice(position.legal))
