"""One game between a person and bots. It goes as game 0 of a run with its seed would."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.chance import below, secret, word
from sim.engine.faults import Fault
from sim.engine.game import HOUSE, Game
from sim.engine.memory.one_game import OneGame
from sim.engine.options import GameOptions
from sim.engine.position import Position, deal_key, decision_key
from sim.phrases import YOU, subject
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtin_decision
from sim.players.bundle import Bundle
from sim.players.hosts.pool import HostPool
from sim.players.limits import Limits
from sim.players.loaded import stored_bot
from sim.replay.forfeits import WithForfeits
from sim.replay.locks import LOADING, Pulse, held
from sim.replay.record import scores_in_words, who_wins
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registry

_loaded: set[tuple[Game, str | None]] = set()


class SeatedBot(NamedTuple):
    label: str
    bot: BotVersion


class Showdown(NamedTuple):
    """The last move of a round, after which all may see what was hidden in it."""

    before: Position
    move: int
    after: Position
    words: str


class PlayedMove(NamedTuple):
    """A move, in words that hold only what the person saw."""

    seat: int
    round: int
    words: str
    sequel: tuple[str, ...]
    showdown: Showdown | None  # if it ended a round, in a game where a round has a result


class Ending(NamedTuple):
    verdict: str
    details: str
    seed: str


class Scene(NamedTuple):
    """The table at the person's turn, or at the end."""

    position: Position  # holds every secret: draw it for `seat`
    options: GameOptions
    seat: int
    names: tuple[str, ...]
    opening: tuple[str, ...]
    story: tuple[PlayedMove, ...]
    forfeits: tuple[str, ...]  # in words, without the faults' messages
    ending: Ending | None

    @property
    def number(self) -> int:
        """Of the move at hand, from 0."""
        return len(self.story)

    @property
    def news(self) -> tuple[PlayedMove, ...]:
        """From the person's last move on."""
        own = (at for at, told in enumerate(self.story) if told.seat == self.seat)
        return self.story[max(own, default=0) :]


class Hint(NamedTuple):
    move: int
    words: str


class PersonGame:
    """For one thread at a time. The person makes every move of their seat, so that they see forced ones."""

    def __init__(
        self,
        game: Game,
        options: GameOptions,
        opponents: Sequence[SeatedBot],
        seat: int,
        seed: str,
        store: Store,
        pulse: Pulse,
    ) -> None:
        """`opponents` take the other seats in order."""
        self.game, self.options, self.seat, self._seed, self._store = game, options, seat, seed, store
        self.opponents = {at + (at >= seat): each for at, each in enumerate(opponents)}
        self.faults: dict[int, Fault] = {}  # a message can quote its bot's source or hand
        rules = options.record(len(opponents) + 1)
        _load(game, rules, [each.bot.name for each in opponents if each.bot.builtin], pulse)
        self._position = Position.dealt(game, rules, deal_key(seed, 0))
        self._pool = HostPool(game, rules, Limits(), self._bundle_of)
        self._words = game.words(options)
        self._names = self._names_by_seat()
        self._opening = tuple(self._words.describe_start(self._position, self._names, seat))
        self._story: list[PlayedMove] = []
        self._decisions, self._moves = Counter[int](), list[int]()
        self._seats: dict[int, OneGame] = {}  # of the class bots

    @property
    def is_over(self) -> bool:
        return not self._position.legal

    @property
    def needs_processes(self) -> bool:
        """Whether `play_on` may start some."""
        hosted = {seat for seat, each in self.opponents.items() if not each.bot.builtin}
        return self._is_anothers_turn and bool(hosted - set(self.faults))

    @property
    def _is_anothers_turn(self) -> bool:
        return not self.is_over and self._position["seat"] != self.seat

    def awaits(self, number: int) -> bool:
        """Whether the game's move of this number is the person's, and still to be made."""
        return number == len(self._story) and not self.is_over and not self._is_anothers_turn

    def play(self, number: int, move: int) -> bool:
        """False, and nothing happens, for a move that comes too late or is not legal."""
        if is_valid := self.awaits(number) and move in self._position.legal:
            self._make(move)
        return is_valid

    def play_on(self, pulse: Pulse) -> Scene:
        """To the person's turn or the end. After `pulse` has raised, another call carries on."""
        while self._is_anothers_turn:
            pulse()
            legal = self._position.legal
            self._make(legal[0] if len(legal) == 1 else self._decision(self._position["seat"]))
        names = tuple("You" if seat == self.seat else name for seat, name in enumerate(self._names))
        forfeits = tuple(
            f"{names[seat]} has forfeited ({fault.kind.label.replace('_', ' ')}): "
            "it now plays random moves, and cannot win."
            for seat, fault in self.faults.items()
        )
        position, story = WithForfeits(self._position, self.faults), tuple(self._story)
        ending = self._ending(position) if self.is_over else None
        return Scene(position, self.options, self.seat, names, self._opening, story, forfeits, ending)

    def hint(self, number: int, pulse: Pulse) -> Hint | None:
        """What the game's coach does with the person's row, which is all that it is given."""
        if not self.awaits(number):
            return None
        position, coach = self._position, self.game.coach
        move = position.legal[0]
        if len(position.legal) > 1:
            _load(self.game, position.rules, [coach], pulse)
            key = word(secret(self._seed, "coach")[0], number)
            move = builtin_decision(self.game, coach).call(position.row(), 0, position.rules, key)
        return Hint(move, f"In your place, {coach} {self._words.describe_move(position.view(), move)}.")

    def rest(self) -> None:
        """Ends the bots' processes. They start again when they are next asked."""
        self._pool.close()
        self._seats.clear()

    def _decision(self, seat: int) -> int:
        position, bot = self._position, self.opponents[seat].bot
        key = decision_key(self._seed, 0, seat, self._decisions[seat])
        move = None
        if bot.builtin:
            move = builtin_decision(self.game, bot.name).call(position.row(), 0, position.rules, key)
        elif seat not in self.faults:
            move = self._ask_process(seat, key)
        self._decisions[seat] += 1
        return position.legal[below(key, len(position.legal))] if move is None else move

    def _ask_process(self, seat: int, key: int) -> int | None:
        label, bot = self.opponents[seat]
        host = self._pool.policy(BotFunction(label, bot.game, bot.form, "", bot.version, bot.name), seat)
        if host.memory:
            if seat not in self._seats or self._seats[seat].policy is not host:
                self._seats[seat] = OneGame(host, self._position, self._seed, number=0, deal=0)
            answer = self._seats[seat].ask(self._position, self._moves)
        else:
            host.rows[:1], host.keys[0] = self._position.row(), key
            answer = host.decide(1).get(0) or int(host.moves[0])
        if not isinstance(answer, Fault):
            return answer
        self.faults[seat] = answer
        host.close()
        return None

    def _bundle_of(self, bot_function: BotFunction) -> Bundle:
        bot = next(each.bot for each in self.opponents.values() if each.label == bot_function.name)
        return stored_bot(bot, Registry(self._store).files(bot), self._store.bots).bundle

    def _make(self, move: int) -> None:
        before, after, seat = self._position, self._position.copy(), self._position["seat"]
        after.play(move)
        words, name = self._words, self._names[seat]
        describe = words.describe_own_move if name is YOU else words.describe_move
        said = f"{subject(name)} {describe(before.view(), move)}."
        event, showdown = (before, move, after, self._names, self.seat), None
        if hasattr(words, "describe_round_result") and (not after.legal or after.round > before.round):
            result = words.describe_round_result(before, move, after, self._names, None)
            showdown = Showdown(before, move, after, " ".join(result))
        self._story.append(
            PlayedMove(seat, before.round, said, tuple(words.describe_sequel(*event)), showdown)
        )
        self._position = after
        self._moves.append(move)

    def _names_by_seat(self) -> tuple[str, ...]:
        labels = {seat: each.label for seat, each in self.opponents.items()}
        uses = Counter([*labels.values(), "You", YOU, HOUSE])
        names = {seat: f"{label}[{seat}]" if uses[label] > 1 else label for seat, label in labels.items()}
        # Words that were written without `describe_own_move` know only the third person.
        names[self.seat] = YOU if hasattr(self._words, "describe_own_move") else "Your seat"
        return tuple(names.get(seat, HOUSE) for seat in range(self._position["seats"]))

    def _ending(self, position: Position) -> Ending:
        seats = sorted(position.winners, key=lambda seat: seat != self.seat)
        names = [self._names[seat] for seat in seats]
        verdict = who_wins(["The house"] if names == [HOUSE] else names)
        scores = scores_in_words(self.game.score_name, self._names, position.scores)
        return Ending(f"{verdict}.", f"{self._words.describe_end(position)} {scores}.", self._seed)


def _load(game: Game, rules: np.ndarray, bots: Sequence[str], pulse: Pulse) -> None:
    """A replay can hold the lock for long, so it is taken only for code that is new."""
    wanted = {(game, name) for name in (None, *bots)}
    if not wanted <= _loaded:
        with held(LOADING, pulse):
            Position.dealt(game, rules, 0)
            for name in bots:
                builtin_decision(game, name)
            _loaded.update(wanted)
