"""Plays many rounds side by side through the engine's rules, and judges every move that was open."""

import math

import numpy as np
from numba import types

from bots.chip_trick.champion import HAND, OUTPUTS, SEATS
from sim.engine import bits
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of, clear_bytes, copy_bytes
from sim.games.chip_trick.game import GAME
from sim.games.chip_trick.rules import apply, start
from sim.games.chip_trick.state import MOST_EVENTS, RULES, STATE
from training.network import Network
from training.sights import EVERYONE, SIGHT, kernel, look, peek
from training.stakes import ENDINGS, stakes

ROUNDS = 768  # played side by side
EXPLORING = 0.04  # the share of a learner's moves that are random, so that it meets odd positions too
TRACE = 0.7  # how far an outlook follows the play after it, rather than the critic
HINDSIGHT = 0.5  # the same, for the worth of the move that was taken

ROUND = np.dtype(
    [
        ("key", np.uint64),
        ("learner", np.int64),  # a seat, or EVERYONE
        ("tiles", np.int8, SEATS),
        ("rewards", np.float32, (SEATS, ENDINGS)),
        ("outlook", np.float32, ENDINGS),  # the chance of each ending, as hindsight travels back
    ],
    align=True,
)
# One decision. Endings count seats from seat 0, except in `outlook` once hindsight has been added.
STEP = np.dtype(
    [
        ("round", np.int32),
        ("taken", np.int32),  # the move's place among the legal ones
        ("odds", np.float32),  # with which it was taken
        ("chances", np.float32, HAND),  # the policy's
        ("worths", np.float32, HAND),  # of each move, to the mover
        ("outlook", np.float32, ENDINGS),  # before the move
        ("after", np.float32, ENDINGS),  # the critic's outlook after it
    ],
    align=True,
)
_STATE_SIZE, _SIGHT_SIZE = STATE.itemsize, SIGHT.itemsize


@compilable
def turned(ending: int, seat: int, seats: int) -> int:
    """An ending whose seats are counted from `seat`, with its seats counted from seat 0."""
    return (ending << seat | ending >> seats - seat) & (1 << seats) - 1


@compilable
def softmax(scores: np.ndarray, count: int) -> None:
    top, whole = scores[0], np.float32(0)
    for place in range(count):
        top = max(top, scores[place])
    for place in range(count):
        scores[place] = math.exp(max(scores[place] - top, np.float32(-25)))
        whole += scores[place]
    for place in range(count):
        scores[place] /= whole


@compilable
def move_chances(sight: Record, outputs: np.ndarray, chances: np.ndarray) -> None:
    for place in range(sight.moves):
        chances[place] = 0
        for part in range(3):
            chances[place] += outputs[sight.outputs[place, part]]
    softmax(chances, sight.moves)


@compiled_apart
def _settle(state: Record, rules: Record, round: Record, sight: Record) -> None:
    """Play on to the next decision, or to the round's end."""
    while state.round == 1 and bits.count(state.legal) == 1:
        apply(state, rules, bits.lowest(state.legal))
    sight.earners = sight.count = 0
    for seat in range(state.seats):
        sight.earners |= (state.tiles[seat] > round.tiles[seat]) << seat
    if not sight.earners:
        look(state, rules, sight)
        peek(state, rules, round.learner, sight)


def _deal(
    rounds: np.ndarray, rules: np.ndarray, states: np.ndarray, steps: np.ndarray, sights: np.ndarray
) -> None:
    for index in range(len(rounds)):
        state = states[index]
        clear_bytes(address_of(state), _STATE_SIZE)
        start(state, rules[index], rounds[index].key)
        for seat in range(state.seats):
            state.tiles[seat] = rounds[index].tiles[seat]
        steps[index].round = index
        _settle(state, rules[index], rounds[index], sights[index])


def _branch(
    rounds: np.ndarray,
    rules: np.ndarray,
    states: np.ndarray,
    steps: np.ndarray,
    branches: np.ndarray,
    branch_sights: np.ndarray,
) -> int:
    """Try every legal move of each step. Returns the number of branches."""
    count = 0
    for step in steps:
        state = states[step.round]
        for place in range(bits.count(state.legal)):
            copy_bytes(address_of(branches[count]), address_of(state), _STATE_SIZE)
            apply(branches[count], rules[step.round], bits.nth(state.legal, place))
            _settle(branches[count], rules[step.round], rounds[step.round], branch_sights[count])
            count += 1
    return count


@compilable
def _pick(step: Record, moves: int, exploring: float, draw: float) -> None:
    for place in range(moves):
        step.taken, step.odds = place, (1 - exploring) * step.chances[place] + exploring / moves
        draw -= step.odds
        if draw < 0:
            break


@compilable
def _judge(step: Record, place: int, rewards: np.ndarray, ending: int, chance: np.float32) -> None:
    step.worths[place] += chance * rewards[ending]
    step.outlook[ending] += chance * step.chances[place]
    if place == step.taken:
        step.after[ending] = chance


def _choose(
    rounds: np.ndarray,
    states: np.ndarray,
    steps: np.ndarray,  # from the first that is open
    sights: np.ndarray,
    outputs: np.ndarray,
    draws: np.ndarray,  # one for each open step
    branches: np.ndarray,
    branch_sights: np.ndarray,
    verdicts: np.ndarray,  # the critic's outputs for the branches
) -> int:
    """Make each open step's move, and open the steps that follow. Returns their number."""
    first, following = 0, len(draws)
    for index in range(len(draws)):
        step, sight = steps[index], sights[index]
        round, seats = rounds[step.round], states[step.round].seats
        move_chances(sight, outputs[index], step.chances)
        learning = round.learner == EVERYONE or round.learner == sight.seat
        _pick(step, sight.moves, EXPLORING * learning, draws[index])
        for ending in range(ENDINGS):
            step.outlook[ending] = step.after[ending] = 0
        for place in range(sight.moves):
            branch, verdict = branch_sights[first + place], verdicts[first + place]
            step.worths[place] = 0
            if branch.earners:
                _judge(step, place, round.rewards[sight.seat], branch.earners, np.float32(1))
                continue
            softmax(verdict, (1 << seats) - 1)
            for ending in range(1, 1 << seats):
                absolute = turned(ending, branch.seat, seats)
                _judge(step, place, round.rewards[sight.seat], absolute, verdict[ending - 1])
        chosen = first + step.taken
        if branch_sights[chosen].earners:
            for ending in range(ENDINGS):
                round.outlook[ending] = step.after[ending]
        else:
            copy_bytes(address_of(states[step.round]), address_of(branches[chosen]), _STATE_SIZE)
            copy_bytes(address_of(sights[following]), address_of(branch_sights[chosen]), _SIGHT_SIZE)
            steps[following].round = step.round
            following += 1
        first += sight.moves
    return following - len(draws)


def _add_hindsight(rounds: np.ndarray, steps: np.ndarray, sights: np.ndarray, seats: int) -> None:
    """Correct the critic's judgements by what followed, from the last step back, as Retrace does."""
    for index in range(len(steps) - 1, -1, -1):
        step, seat = steps[index], sights[index].seat
        round = rounds[step.round]
        follow = TRACE * min(1.0, step.chances[step.taken] / step.odds)
        gain = 0.0
        for ending in range(1, 1 << seats):
            surprise = round.outlook[ending] - step.after[ending]
            gain += surprise * round.rewards[seat, ending]
            round.outlook[ending] = step.outlook[ending] + follow * surprise
        step.worths[step.taken] += HINDSIGHT * gain / max(step.odds, 0.1)
        for ending in range(1, 1 << seats):
            step.outlook[ending - 1] = round.outlook[turned(ending, seat, seats)]


_ROUNDS, _RULES, _STATES, _STEPS, _SIGHTS = map(machine_code.array, (ROUND, RULES, STATE, STEP, SIGHT))
_MATRIX = machine_code.array(np.float32, 2)
deal = kernel(_deal, _ROUNDS, _RULES, _STATES, _STEPS, _SIGHTS)
branch = kernel(_branch, _ROUNDS, _RULES, _STATES, _STEPS, _STATES, _SIGHTS)
choose = kernel(
    _choose,
    _ROUNDS,
    _STATES,
    _STEPS,
    _SIGHTS,
    _MATRIX,
    machine_code.array(np.float64),
    _STATES,
    _SIGHTS,
    _MATRIX,
)
add_hindsight = kernel(_add_hindsight, _ROUNDS, _STEPS, _SIGHTS, types.int64)


class Tables:
    """Tables of one size. After `play`, `steps` and `sights` hold its decisions."""

    def __init__(self, players: int, rng: np.random.Generator) -> None:
        self.players, self.seats, self._rng = players, GAME.seats(players), rng
        self.rounds, self._states = np.zeros(ROUNDS, ROUND), np.zeros(ROUNDS, STATE)
        self.steps, self.sights = np.zeros(ROUNDS * MOST_EVENTS, STEP), np.zeros(ROUNDS * MOST_EVENTS, SIGHT)
        self._branches, self._branch_sights = np.zeros(ROUNDS * HAND, STATE), np.zeros(ROUNDS * HAND, SIGHT)
        self._outputs = np.zeros((ROUNDS, OUTPUTS), np.float32)
        self._verdicts = np.zeros((ROUNDS * HAND, ENDINGS), np.float32)

    def play(
        self, rules: np.ndarray, policy: Network, critic: Network, rival: Network | None = None
    ) -> tuple[int, np.ndarray]:
        """One round under each of `rules`. `policy` has every seat, or one if there is a `rival`.

        Returns the number of steps, and the places of those that were the policy's.
        """
        self._seat_players(alone=rival is not None)
        rounds, states, branches = self.rounds, self._states, (self._branches, self._branch_sights)
        deal(rounds, rules, states, self.steps, self.sights)
        done, waiting, own_steps = 0, ROUNDS, []
        while waiting:
            steps, sights = self.steps[done:], self.sights[done:]
            own = np.arange(waiting)
            if rival:
                is_own = rounds["learner"][steps["round"][:waiting]] == sights["seat"][:waiting]
                rival.fill(sights, own[~is_own], self._outputs)
                own = own[is_own]
            policy.fill(sights, own, self._outputs)
            own_steps.append(done + own)
            count = branch(rounds, rules, states, steps[:waiting], *branches)
            unfinished = np.flatnonzero(self._branch_sights["earners"][:count] == 0)
            critic.fill(self._branch_sights, unfinished, self._verdicts)
            done, draws = done + waiting, self._rng.random(waiting)
            waiting = choose(rounds, states, steps, sights, self._outputs, draws, *branches, self._verdicts)
        add_hindsight(rounds, self.steps[:done], self.sights, self.seats)
        return done, np.concatenate(own_steps)

    def _seat_players(self, alone: bool) -> None:
        standings, rewards = stakes(self.players)
        picks = self._rng.integers(len(standings), size=ROUNDS)
        self.rounds["tiles"][:, : self.seats] = standings[picks]
        self.rounds["rewards"][:, : self.seats] = rewards[picks]
        self.rounds["key"] = self._rng.integers(2**64, size=ROUNDS, dtype=np.uint64)
        self.rounds["learner"] = self._rng.integers(self.players, size=ROUNDS) if alone else EVERYONE
