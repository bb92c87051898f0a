import numpy as np
import pytest

from sim.engine.faults import Fault, FaultKind
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import BATCH
from sim.engine.position import Position, deal_key
from sim.games import get_game
from sim.players.builtin import builtins, inline_policy
from tests.support.local_policy import LocalPolicy

CHIPS, DICE = get_game("chip-trick"), get_game("216")


def play(game, policies, count, players, first=0, **options):
    numbers = np.arange(first, first + count)
    seating = np.tile(np.arange(players) % len(policies), (count, 1))
    rules = game.options().record(players)
    return play_games(game, rules, "seed", Fixtures(numbers, numbers, seating), policies, **options)


def plain(game, function, players):
    return LocalPolicy(function, game, game.options().record(players), as_plain=True)


class Answering:
    """Gives one answer to everything."""

    def __init__(self, game, move=0, fault=None):
        self.rows, self.keys = np.zeros(BATCH, game.row_dtype), np.zeros(BATCH, np.uint64)
        self.moves, self.fault, self.asked = np.full(BATCH, move), fault, 0

    def decide(self, count):
        self.asked += count
        return dict.fromkeys(range(count), self.fault) if self.fault else {}


@pytest.mark.parametrize(("game", "players"), [(CHIPS, 3), (DICE, 2)], ids=["chip-trick", "216"])
def test_a_game_is_the_same_alone_in_a_batch_and_through_any_policy(game, players):
    inline = inline_policy(game, "random")
    together = play(game, [inline], BATCH + 50, players).outcomes
    asked = plain(game, builtins(game)["random"].function, players)
    assert (play(game, [inline], 1, players, first=BATCH + 7).outcomes == together[BATCH + 7]).all()
    assert (play(game, [asked, inline], 200, players).outcomes == together[:200]).all()


@pytest.mark.slow
def test_slots_are_reused_when_more_games_wait_than_a_batch_holds():
    hasty = inline_policy(DICE, "hasty")
    asked = plain(DICE, builtins(DICE)["hasty"].function, 1)
    assert (
        play(DICE, [asked], BATCH + 300, 1).outcomes == play(DICE, [hasty], BATCH + 300, 1).outcomes
    ).all()


@pytest.mark.parametrize(("game", "players"), [(CHIPS, 3), (DICE, 2)], ids=["chip-trick", "216"])
def test_a_thousand_draws_change_no_deal(game, players):
    def greedy_for_numbers(view, rng):
        for _ in range(1000):
            rng.random()
        return view.legal[-1]

    drawing, quiet = (
        plain(game, greedy_for_numbers, players),
        plain(game, lambda view, _: view.legal[-1], players),
    )
    rival = inline_policy(game, "random")
    assert (
        play(game, [drawing, rival], 3, players).outcomes == play(game, [quiet, rival], 3, players).outcomes
    ).all()


def test_a_bot_is_asked_exactly_when_it_has_a_choice():
    choices = []
    policy = plain(CHIPS, lambda view, _: choices.append(len(view.legal)) or view.legal[0], 3)
    played = play(CHIPS, [policy], 20, 3)
    assert min(choices) == 2
    assert played.decisions.tolist() == [len(choices)]
    assert play(CHIPS, [inline_policy(CHIPS, "lowest")], 20, 3).decisions.tolist() == [len(choices)]


def test_each_seat_and_decision_has_an_rng_of_its_own():
    draws = []
    play(CHIPS, [plain(CHIPS, lambda view, rng: draws.append(rng.random()) or view.legal[0], 3)], 20, 3)
    assert len(set(draws)) == len(draws) > 500


@pytest.mark.parametrize("move", [0, 13, 63, 64 + 4, -1, 2**40])
def test_the_engine_checks_each_move_itself_and_asks_no_more_after_a_fault(move):
    cheat, rival = Answering(CHIPS, move), inline_policy(CHIPS, "lowest")
    outcomes = play(CHIPS, [cheat, rival, rival], 100, 3).outcomes
    assert (outcomes["fault"][:, :3] == [FaultKind.ILLEGAL_MOVE, 0, 0]).all()
    assert (outcomes["fault_at"][:, 0] == 0).all()
    assert cheat.asked == 100


def test_a_seat_that_forfeits_cannot_win_and_the_best_of_the_others_does():
    broken, rival = Answering(CHIPS, fault=Fault(FaultKind.CRASH)), inline_policy(CHIPS, "highest")
    outcomes = play(CHIPS, [broken, rival, rival], 300, 3).outcomes
    tiles = outcomes["score"]
    assert (tiles[:, 0] == 3).any()
    assert (outcomes["fault"][:, 0] == FaultKind.CRASH).all()
    assert (outcomes["winners"] == 2 * (tiles[:, 1] >= tiles[:, 2]) + 4 * (tiles[:, 2] >= tiles[:, 1])).all()


@pytest.mark.parametrize(("players", "winners"), [(3, 0), (2, 0b100)], ids=["nobody", "the house"])
def test_who_wins_when_every_player_forfeits(players, winners):
    assert (play(CHIPS, [Answering(CHIPS)], 50, players).outcomes["winners"] == winners).all()


@pytest.mark.parametrize(("game", "players"), [(CHIPS, 2), (DICE, 3)], ids=["chip-trick", "216"])
def test_the_logged_moves_lead_to_the_outcome(game, players):
    options = game.options()
    played = play(
        game,
        [inline_policy(game, "random")],
        5,
        players,
        logged=np.arange(5) < 4,
        most_moves=options.most_moves(players),
    )
    for deal, (log, outcome) in enumerate(zip(played.logs, played.outcomes, strict=False)):
        position = Position.dealt(game, options.record(players), deal_key("seed", deal))
        for move in log[: outcome["moves"]].tolist():
            position.play(move)
        assert not position.legal
        assert position.scores == tuple(outcome["score"][: game.seats(players)])
