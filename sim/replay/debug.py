"""Stops in pdb inside a bot, at one decision of a replay. The bot runs in this process, unconfined."""

import functools
import pdb
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.declare import declaration_of
from sim.engine.faults import Fault
from sim.engine.memory.one_game import OneGame
from sim.errors import BotLoadError, InvalidOptionError
from sim.players.bundle import Bundle
from sim.players.inside.blame import Blame
from sim.players.inside.habits import seed_for_import
from sim.players.inside.loading import import_entry, with_values
from sim.players.local import LocalBot, ask_here
from sim.players.naming import resolve
from sim.replay.replayer import Replay, Replayer, Step


class _QuitError(Exception):
    pass


class _Debugger(pdb.Pdb):
    """pdb alone returns None both for a bot that does and for a user who quits."""

    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()


def decision_at(replay: Replay, number: int) -> Step:
    decisions = {step.number: step for step in replay.steps if step.is_decision}
    if number not in decisions:
        nearest = sorted(sorted(decisions, key=lambda other: abs(other - number))[:3])
        hint = f"The nearest are: {', '.join(map(str, nearest))}." if nearest else "No bot was asked in it."
        raise InvalidOptionError(f"Game {replay.record.index} has no decision {number}. {hint}")
    return decisions[number]


def bot_to_debug(replayer: Replayer, replay: Replay, step: Step, other: str | None) -> tuple[Bundle, str]:
    """The files and the function: of the run's own copy, or else of the bot that `other` names."""
    bot = replay.record.bots[step.seat]
    name = replayer.manifest.bots[bot].name
    if other is None:
        return replayer.bundle_of(bot), name
    found = resolve([other], replay.game.name, replayer.folder.store)
    chosen = [each for each in found if each.bot.name == name] or found
    if len(chosen) > 1:
        raise InvalidOptionError(
            f"{other} holds several bots, and none is called {name}. Name one, as PATH:FUNCTION."
        )
    return chosen[0].bundle, chosen[0].bot.name


def debug(
    replay: Replay, seed: str, step: Step, bundle: Bundle, function: str, say: Callable[[str], None]
) -> None:
    """A process can do this once, since it imports the bot."""
    position = step.before
    with tempfile.TemporaryDirectory(prefix="alea-") as temporary:
        folder, blame = Path(temporary), Blame(Path(temporary))
        bundle.write(folder)
        seed_for_import()
        try:
            bot = getattr(import_entry(folder, bundle.entry), function)
        except (Exception, SystemExit) as error:
            raise BotLoadError(f"{function} does not load here: {blame.fault(error).message}") from None
        try:
            answer = _ask(with_values(bot, bundle.values), replay, seed, step)
        except _QuitError:
            return
        except (Exception, SystemExit) as error:
            say(f"{blame.fault(error).traceback}pdb now stands where that was raised; `q` leaves.")
            pdb.post_mortem(error.__traceback__)
            return
    if isinstance(answer, Fault):
        say(f"{function} {answer.message}.")
    else:
        words = replay.words.describe_move(position.view(), answer)
        say(f"{function} returned {answer}: it {words}.")


def _ask(bot: Callable[..., Any], replay: Replay, seed: str, step: Step) -> int | Fault:
    position, declaration = step.before, declaration_of(bot)
    if not declaration or declaration.form != "class":
        return ask_here(_stopping(bot), position.game, position.rules, position.row(), step.key)
    local = LocalBot(_stopping_at(step.key, bot), position.game, position.rules)
    earlier = [each.move for each in replay.steps[: step.number - 1]]
    return OneGame(local, position, seed, replay.record.index, replay.record.deal).ask(position, earlier)


def _stopping_at(key: int, kind: Callable[[], Any]) -> Callable[[], Any]:
    """The instance first makes its earlier decisions again, and so has its memory."""

    class Stopping:
        def __init__(self) -> None:
            self._own = kind()

        def see(self, event: Any) -> None:
            self._own.see(event)

        def __call__(self, view: Any, rng: Any) -> Any:
            return (_stopping(self._own.__call__) if rng._key == key else self._own)(view, rng)

    return functools.wraps(kind)(lambda: Stopping())


def _stopping(bot: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(bot)
    def stop_inside(view: Any, rng: Any) -> Any:
        debugger = _Debugger(skip=["sim.*"])  # `step` then passes over the view's and the rng's own code
        move = debugger.runcall(bot, view, rng)
        if debugger.has_quit:
            raise _QuitError
        return move

    return stop_inside
