"""Class bots: what an instance sees, that it is rebuilt after its process dies, and what checks it."""

import gc
import subprocess
import textwrap
import weakref
from dataclasses import dataclass, field

import numpy as np
import pytest

import sim
from sim.declare import declaration_of
from sim.engine import play as engine
from sim.engine.faults import FaultKind
from sim.engine.memory.one_game import OneGame
from sim.engine.play import Fixtures, play_games
from sim.engine.position import Position, deal_key
from sim.games import chip_trick, get_game
from sim.players.builtin import inline_policy
from sim.players.local import LocalBot
from tests.players.table import GAME, RULES, SEED
from tests.support.processes import ALEA

CHIPS = "chip-trick"
# Each of its moves depends on everything that it has seen and done.
HASHING = """\
import os, random
from sim import bot
SHARED = []
@bot("chip-trick")
class mine:
    def __init__(self):
        self.past = 1
    def see(self, event):
        self.past = (self.past * 31 + hash(event)) % 1000003
    def __call__(self, view, rng):
        self.past += len(view.legal)
        {}
        return view.legal[self.past % len(view.legal)]
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played_by(policy, game=GAME, players=3, games=60):
    """It takes one or two seats in each game, and `random` the rest."""
    numbers, options = np.arange(games), game.options()
    seats = (numbers[:, None] + np.arange(players)) % 3 == 0
    policies, fixtures = (
        [policy, inline_policy(game, "random")],
        Fixtures(numbers, numbers, seats & (players > 1)),
    )
    logging = {"logged": np.ones(games, bool), "most_moves": options.most_moves(players)}
    return play_games(game, options.record(players), SEED, fixtures, policies, **logging), fixtures


def witness_of(game):
    @sim.bot(game.name)
    @dataclass(eq=False)
    class Witness:
        story: list = field(default_factory=list)

        def __post_init__(self):
            stories.append(self.story)
            alive.add(self)

        def see(self, event):
            self.story.append(event)

        def __call__(self, view, rng):
            assert tuple(self.story[len(self.story) - len(view.history) :]) == view.history
            return rng.choice(view.legal)

    stories, alive = [], weakref.WeakSet()
    return Witness, stories, alive


def public_story(game, players, deal, moves, seat):
    """Up to the seat's last decision, in the words of the rules rather than of `history`."""
    position, story, told = Position.dealt(game, game.options().record(players), deal_key(SEED, deal)), [], 0
    order = np.roll(np.arange(position["seats"]), -seat).tolist()
    for move in moves:
        before, mover = position.copy(), position["seat"]
        told = len(story) if mover == seat and len(position.legal) > 1 else told
        position.play(move)
        if game is GAME:
            story.append((order.index(mover), move, before["taking"]))
        else:
            story.append(
                (order.index(mover), move, before.view().dice, position.scores[mover] - before.scores[mover])
            )
        if position.round > before.round:
            views = [game.views(before.row_of(each), before.rules)[0] for each in order]
            shown = []
            if game is GAME:
                hands = [
                    (*view.hand, *[move][: each == mover]) for each, view in zip(order, views, strict=True)
                ]
                shown = [tuple(tuple(sorted(hand)) for hand in hands), views[0].banked]
            story.append((before.round, *shown, tuple(position.scores[each] for each in order)))
    return story[:told]


@pytest.mark.parametrize(("name", "players"), [(CHIPS, 2), (CHIPS, 4), ("216", 1), ("216", 3)])
def test_each_game_and_seat_has_an_instance_that_sees_all_that_is_public(name, players, monkeypatch):
    monkeypatch.setattr(engine, "_GAMES_A_CLASS_BOT", 5)
    game = get_game(name)
    witness, stories, alive = witness_of(game)
    local = LocalBot(witness, game, game.options().record(players))
    played, fixtures = played_by(local, game, players, games=24)
    expected = [
        public_story(game, players, deal, played.logs[deal, : played.outcomes["moves"][deal]].tolist(), seat)
        for deal, seat in np.argwhere(fixtures.policies == 0).tolist()
    ]
    assert sorted(stories, key=lambda story: repr(list(map(tuple, story)))) == sorted(expected, key=repr)
    gc.collect()
    assert 0 < len(alive) <= 5 * players < len(stories)


def test_instances_and_subclasses_of_a_bot_are_no_bots():
    witness, *_ = witness_of(GAME)
    assert declaration_of(witness) == (CHIPS, "class")
    assert (declaration_of(witness()), declaration_of(type("Other", (witness,), {}))) == (None, None)
    assert isinstance(witness()(chip_trick.make_view(hand=(2, 5, 7, 11)), sim.Rng(1)), int)


def test_when_its_process_dies_the_other_games_go_on_as_if_it_had_not(table):
    dying, raising = (
        played_by(table.host(HASHING.format(f"if rng.random() < 0.0008: {action}")))[0].outcomes
        for action in ("os._exit(1)", "raise ValueError")
    )
    assert 2 <= (dying["fault"] == FaultKind.EXIT).sum() < 10
    dying["fault"][dying["fault"] == FaultKind.EXIT] = FaultKind.EXCEPTION
    assert dying.tobytes() == raising.tobytes()


def test_a_late_first_use_of_a_global_generator_changes_no_game(table):
    unseen, seen = (
        played_by(table.host(HASHING.format(f"if view.round > 2: self.past += {draw}(9)")))[0].outcomes
        for draw in ("getattr(random, 'randrange')", "random.randrange")
    )
    assert not seen["fault"].any()
    assert unseen.tobytes() == seen.tobytes()


def test_one_game_can_be_joined_at_any_decision(table):
    bot_function = table.enter(HASHING.format(""))
    played, _ = played_by(table.pool.fresh(bot_function))
    moves, position = played.logs[3, :90].tolist(), Position.dealt(GAME, RULES, deal_key(SEED, 3))
    seat, answers = None, []
    for number, move in enumerate(moves):
        if number > 40 and position["seat"] == 1 and len(position.legal) > 1:
            seat = seat or OneGame(table.pool.fresh(bot_function), position, SEED, 3, 3)
            answers.append((seat.ask(position, moves[:number]), move))
        position.play(move)
    assert len(answers) > 5
    assert all(given == logged for given, logged in answers)


def test_a_run_repeats_replays_and_stops_in_the_debugger_with_the_memory_of_then(tmp_path):
    (tmp_path / "mine.py").write_text(HASHING.format("print(self.past)"))
    run = sim.run(CHIPS, "mine.py,random", 12, fixed_seats=True, seed=1, name="spring", workers=0)
    told = run.replay(9).report()
    assert (run.report()["repeatable"], told["repeats"]) == (True, True)
    step = [step for step in told["steps"] if step["output"]][8]
    words = [ALEA, "replay", "spring", "9", "--debug", str(step["number"])]
    said = subprocess.run(
        words, input="n\np self.past\nc\n", capture_output=True, text=True, check=True
    ).stdout
    assert f"(Pdb) {step['output'].strip()}\n" in said
    assert f"mine returned {step['move']}: " in said


def test_instances_that_share_a_memory_fail_the_check_and_mark_a_run(tmp_path):
    (tmp_path / "mine.py").write_text(HASHING.format("SHARED.append(1); self.past += len(SHARED)"))
    (finding,) = sim.check("mine.py").report()["bots"][0]["findings"]
    assert (finding["kind"], finding["severity"]) == ("unsteady", "failure")
    assert "`__init__`" in finding["advice"]
    assert not sim.run(CHIPS, "mine.py,random", 1000, workers=0).report()["repeatable"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("__call__", "decide", r"Give it def __call__\(self, view, rng\)"),
        ("__init__(self)", "__init__(self, depth)", "Give each argument of its __init__ a default"),
        ("see(self, event)", "see(self)", r"Write def see\(self, event\)"),
        ("(self, view, rng)", "(view, rng)", r"Write def __call__\(self, view, rng\)"),
        ('"chip-trick"', '"chip-trick", compiled=True', "Remove compiled=True"),
    ],
)
def test_a_class_that_cannot_play_says_why(tmp_path, old, new, message):
    (tmp_path / "mine.py").write_text(HASHING.format("").replace(old, new))
    with pytest.raises(sim.BotLoadError, match=message):
        sim.duel(CHIPS, "mine.py", "random")


@pytest.mark.parametrize(
    ("line", "is_warned"),
    [
        ("self.kept[view.round] = view.history", True),
        ("self.kept.setdefault(view.hand, sum(view.hand))", False),
    ],
    ids=["memory", "cache"],
)
def test_one_object_that_remembers_is_shown_the_way_to_a_class_bot(tmp_path, line, is_warned):
    source = f"""
        from sim import bot
        class Memo:
            def __init__(self):
                self.kept = {{}}
            def __call__(self, view, rng):
                {line}
                return view.legal[0]
        memo = bot("chip-trick")(Memo())
    """
    (tmp_path / "memo.py").write_text(textwrap.dedent(source))
    warnings = " ".join(sim.duel(CHIPS, "memo.py", "random", games=60).report()["warnings"])
    assert ("not repeatable" in warnings, "put @bot on a class" in warnings) == (is_warned, is_warned)
