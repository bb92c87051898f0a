"""Plays one game of a stored run again, and gives it as a list of steps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from sim.engine.faults import Fault, FaultKind
from sim.engine.game import HOUSE, Game
from sim.engine.options import GameOptions
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import Inline, Policy
from sim.engine.position import Position, deal_key, decision_key
from sim.errors import InvalidOptionError
from sim.phrases import counted
from sim.players.bot_function import BotFunction
from sim.players.builtin import inline_policy
from sim.players.bundle import Bundle
from sim.players.confine import confinement_gap
from sim.players.hosts.host import Host
from sim.players.hosts.pool import HostPool
from sim.players.limits import Limits
from sim.players.loaded import stored_bot
from sim.players.text import harmless
from sim.replay.forfeits import WithForfeits
from sim.replay.locks import Pulse
from sim.replay.record import GameRecord, Outcome, Records, outcome_of
from sim.store.runs import RunFolder
from sim.tournament.plan import bot_functions_of, playable

OUTPUT_A_DECISION = 2000  # characters


class Step(NamedTuple):
    number: int  # from 1. Forced moves count too, so that the numbers betray nobody's hand
    before: Position
    after: Position
    seat: int
    move: int
    is_decision: bool  # whether the bot was asked: not for a forced move, nor once it has forfeited
    key: int = 0  # of a decision's `rng`
    output: str = ""  # what the bot printed
    fault: Fault | None = None  # `move` is then a random one
    words: str = ""
    sequel: tuple[str, ...] = ()  # what follows from the move, up to the next one


@dataclass(frozen=True)
class Replay:
    game: Game
    record: GameRecord
    names: tuple[str, ...]  # by seat, the house included; copies carry their seat's number
    steps: tuple[Step, ...]
    outcome: Outcome
    watcher: int | None = None  # the seat whose knowledge limits the words
    options: GameOptions | None = None

    @cached_property
    def words(self) -> Any:
        return self.game.words(self.options)

    @property
    def repeats(self) -> bool:
        """Whether the game ended as the run recorded."""
        return self.outcome == self.record.outcome

    @cached_property
    def round_starts(self) -> list[int]:
        """The number of each round's first step."""
        firsts: dict[int, int] = {}
        for step in self.steps:
            firsts.setdefault(step.before["round"], step.number)
        return list(firsts.values())

    @property
    def end(self) -> Position:
        forfeited = [seat for seat, fault in enumerate(self.outcome.faults) if fault]
        return WithForfeits(self.steps[-1].after, forfeited)

    @property
    def opening(self) -> list[str]:
        return self.words.describe_start(self.steps[0].before, self.names, self.watcher)

    @property
    def closing(self) -> list[str]:
        verdict = self.outcome.verdict(self.names, self.game.score_name)
        return [self.words.describe_end(self.steps[-1].after), str(verdict)]

    def seen_by(self, seat: int | None) -> Self:
        """In words that tell only what `seat` saw, or all with None. The positions stay whole."""
        if seat is not None and not 0 <= seat < len(self.record.bots):
            raise InvalidOptionError(
                f"This game has no player in seat {seat}. Give 0 to {len(self.record.bots) - 1}."
            )
        words, steps = self.words, []
        for step in self.steps:
            if seat not in (None, step.seat):
                step = Step(*step[:5], is_decision=False)
            said = f"{self.names[step.seat]} {words.describe_move(step.before.view(), step.move)}."
            sequel = words.describe_sequel(step.before, step.move, step.after, self.names, seat)
            steps.append(step._replace(words=said, sequel=tuple(sequel)))
        return replace(self, steps=tuple(steps), watcher=seat)

    def choice_at(self, step: Step) -> str:
        """What the bot had before it at a decision, in short."""
        return self.words.describe_choice(step.before.view())


class Replayer:
    """Replays games of one run, with the run's own copies of the bots."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder, self.manifest = folder, folder.manifest
        self.game, self._options = playable(self.manifest)
        self.records = Records(folder)
        self._rules = self._options.record(self.manifest.players)
        self._most_moves = self._options.most_moves(self.manifest.players)
        self._bot_functions = bot_functions_of(self.manifest)
        self._pool = HostPool(self.game, self._rules, Limits(self.manifest.move_time), self._bundle_for)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def bundle_of(self, bot: int) -> Bundle:
        stored = self.manifest.bots[bot]
        return stored_bot(stored, self.folder.bot_files(stored), self.folder.path).bundle

    def _bundle_for(self, bot_function: BotFunction) -> Bundle:
        return self.bundle_of(self._bot_functions.index(bot_function))

    def confinement_gap(self, index: int) -> str | None:
        """Why a stranger's bot in this game would not be confined, if so."""
        is_trusted = all(self._bot_functions[bot].builtin for bot in self.records.of_game(index).bots)
        return None if is_trusted else confinement_gap()

    def replay(self, index: int, *, retrace: bool = True, pulse: Pulse = lambda: None) -> Replay:
        """With `retrace` a bot is asked again where it faulted, for its traceback.

        `pulse` is called before each decision of a hosted bot, and may raise to give up.
        """
        record = self.records.of_game(index)
        self._pool.lost_processes.clear()
        with ExitStack() as hosts:
            policies: list[Policy | Inline] = []
            for seat, bot in enumerate(record.bots):
                bot_function = self._bot_functions[bot]
                if bot_function.builtin:
                    policies.append(inline_policy(self.game, bot_function.function))
                else:
                    host = hosts.enter_context(closing(self._pool.fresh(bot_function)))
                    policies.append(_Seat(host, record, seat, retrace, pulse))
            fixtures = Fixtures(np.array([index]), np.array([record.deal]), np.arange(len(policies))[None])
            seed, logged = self.manifest.seed, np.ones(1, bool)
            played = play_games(
                self.game, self._rules, seed, fixtures, policies, logged=logged, most_moves=self._most_moves
            )
        outcome = outcome_of(played.outcomes[0], self.game.seats(self.manifest.players))
        moves = played.logs[0, : played.outcomes["moves"][0]].tolist()
        seats = {seat: policy for seat, policy in enumerate(policies) if isinstance(policy, _Seat)}
        steps = self._steps(record, outcome, moves, seats)
        replay = Replay(self.game, record, self._names(record), steps, outcome, options=self._options)
        return replay.seen_by(None)

    def mismatch(self, replay: Replay) -> str:
        """What to tell a user of a replay that did not end as recorded."""
        bot_functions = [self._bot_functions[bot] for bot in replay.record.bots]
        suspects = " or ".join(dict.fromkeys(each.name for each in bot_functions if not each.builtin))
        stored = replay.record.outcome
        return (
            f"Game {replay.record.index} went differently this time: {suspects or 'a bot'} does not repeat "
            "itself. It may keep state between calls, read a clock, or run close to a limit; `alea check` "
            f"looks for that. In the run, it lasted {counted(stored.rounds, 'round')}: "
            f"{stored.verdict(replay.names, self.game.score_name)}"
        )

    def _names(self, record: GameRecord) -> tuple[str, ...]:
        labels = [self.manifest.labels[bot] for bot in record.bots]
        names = [f"{name}[{seat}]" if labels.count(name) > 1 else name for seat, name in enumerate(labels)]
        return (*names, *[HOUSE] * (self.game.seats(len(names)) - len(names)))

    def _steps(
        self, record: GameRecord, outcome: Outcome, moves: Sequence[int], hosted: Mapping[int, "_Seat"]
    ) -> tuple[Step, ...]:
        seed, steps, decided = self.manifest.seed, [], Counter[int]()
        after = Position.dealt(self.game, self._rules, deal_key(seed, record.deal))
        for number, move in enumerate(moves, 1):
            before, after, seat = after, after.copy(), after["seat"]
            after.play(move)
            earlier, forfeit = decided[seat], outcome.faults[seat]
            is_decision = len(before.legal) > 1 and not (forfeit and earlier > forfeit.decision)
            step = Step(number, before, after, seat, move, is_decision)
            if is_decision:
                decided[seat] += 1
                step = step._replace(key=decision_key(seed, record.index, seat, earlier))
                if seat in hosted:
                    step = step._replace(output=hosted[seat].outputs[earlier])
                if forfeit and earlier == forfeit.decision:
                    step = step._replace(fault=hosted[seat].fault if seat in hosted else Fault(forfeit.kind))
            steps.append(step)
        return tuple(steps)


class _Seat:
    """A host that plays one game, and faults where the run says that it did."""

    def __init__(self, host: Host, record: GameRecord, seat: int, retrace: bool, pulse: Pulse) -> None:
        self.rows, self.keys, self.moves, self.memory = host.rows, host.keys, host.moves, host.memory
        self._asked: set[int] = set()  # the decisions' keys
        self.outputs: list[str] = []  # one for each decision
        self.fault: Fault | None = None
        self._host, self._retrace, self._pulse = host, retrace, pulse
        self._forfeit, self._noted = record.outcome.faults[seat], record.noted_faults.get(seat)

    def decide(self, count: int) -> dict[int, Fault]:
        self._pulse()
        if (key := int(self.keys[0])) in self._asked:  # a class bot's instance is being rebuilt
            self.fault = self._host.decide(count).get(0)
            self._host.take_output()
            return {0: self.fault} if self.fault else {}
        self._asked.add(key)
        if self._forfeit and self._forfeit.decision == len(self.outputs):
            self.fault = self._recorded_fault(self._forfeit.kind)
        else:
            self.fault = self._host.decide(count).get(0)
        self.outputs.append(harmless(self._host.take_output(), OUTPUT_A_DECISION))
        return {0: self.fault} if self.fault else {}

    def _recorded_fault(self, kind: FaultKind) -> Fault:
        if kind == FaultKind.DISQUALIFIED:
            return Fault(kind, "was disqualified by then, and was not asked")
        noted = self._noted or Fault(kind)
        if not self._retrace:
            return noted
        fault = self._host.decide(1).get(0)
        if fault and fault.kind == kind:
            return fault
        return noted._replace(message=f"{noted.message} (as recorded; it did not happen this time)".lstrip())
