"""The command that tells one game in words."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from sim.cli import CHECK_FAILED, flags
from sim.cli.output import print_json, say, warn
from sim.errors import InvalidOptionError
from sim.store import Store

if TYPE_CHECKING:
    from sim.replay.replayer import Replay, Replayer


def _index(text: str) -> int:
    """typer's own parser reads "0-50" as -50."""
    try:
        return int(text)
    except ValueError:
        raise InvalidOptionError(
            f"INDEX must be one game's number, such as 0, not {text[:40]!r}. "
            "For several games, use `alea export RUN FILE --moves 0-50`."
        ) from None


def replay(
    name: flags.RunName,
    index: Annotated[
        int, Argument(metavar="INDEX", parser=_index, help="The game's place in the run, from 0.")
    ],
    seat: Annotated[int | None, Option(metavar="S", help="Show only what this seat saw, from 0.")] = None,
    move: Annotated[
        int | None, Option(metavar="N", help="Tell only the round of move N, up to that move.")
    ] = None,
    coach: Annotated[
        bool, Option("--coach", help="Mark the moves that cost most, and name the turning points.")
    ] = False,
    debug: Annotated[
        int | None, Option(metavar="N", help="Stop in pdb at decision N. This runs the bot unconfined.")
    ] = None,
    bot: Annotated[
        str | None, Option(metavar="FILE", help="With --debug: put this bot in that position instead.")
    ] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Show one game of a run move by move, or debug a bot in it."""
    if bot is not None and debug is None:
        raise InvalidOptionError("--bot needs --debug N, which says what decision the bot should make.")
    if as_json and debug is not None:
        raise InvalidOptionError("--debug is interactive, so it cannot print JSON. Remove --json.")
    if coach and debug is not None:
        raise InvalidOptionError("--debug shows one decision, but --coach judges a whole game. Remove one.")
    if move is not None and debug is not None:
        raise InvalidOptionError("--debug N already names a move. Remove --move or --debug.")
    from sim.store.runs import RunFolder

    folder = RunFolder.open(Store.named(results), name)
    from sim.replay.replayer import Replayer
    from sim.reports import replay as report

    with Replayer(folder) as replayer:
        if gap := replayer.confinement_gap(index):
            warn(gap)
        told = report.tell(replayer, index, seat, coach, move, retrace=debug is None)
    if debug is not None:
        _debug(replayer, told.game, debug, bot)
    elif as_json:
        print_json(report.as_json(told))
    else:
        say("\n".join(report.lines(told)))
    if told.mismatch:
        warn(told.mismatch, style="red")
        raise typer.Exit(CHECK_FAILED)


def _debug(replayer: "Replayer", game: "Replay", number: int, other: str | None) -> None:
    from sim.replay.debug import bot_to_debug, debug, decision_at

    step = decision_at(game, number)
    bundle, function = bot_to_debug(replayer, game, step, other)
    warn(f"{function} now runs unconfined, with your rights: debug only bots that you trust.")
    happened = f"{game.names[step.seat]} faults." if step.fault else step.words
    say(f"Decision {number} ({game.choice_at(step)}). In the replay, {happened}")
    say("In pdb, `p view` shows the view, `n` takes a step, `c` continues and `q` quits.")
    debug(game, replayer.manifest.seed, step, bundle, function, say)
