"""The command that tells one game in words."""

import textwrap
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from sim.cli import CHECK_FAILED, flags
from sim.cli.output import print_json, say, warn
from sim.errors import InvalidOptionError
from sim.store import Store

if TYPE_CHECKING:
    from sim.replay.coach import Lesson
    from sim.replay.replayer import Replay, Replayer

_MARGIN = " " * 6


def replay(
    name: flags.RunName,
    index: Annotated[int, Argument(metavar="INDEX", help="The game's place in the run, from 0.")],
    seat: Annotated[int | None, Option(metavar="S", help="Show only what this seat saw, from 0.")] = None,
    coach: Annotated[
        bool, Option("--coach", help="Mark the moves that cost most, with a better move for each.")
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
    """Tell one game of a run in words, or debug a bot in it."""
    if bot is not None and debug is None:
        raise InvalidOptionError("--bot needs --debug N, the decision to put to it.")
    if as_json and debug is not None:
        raise InvalidOptionError("--debug talks to you, so it cannot print JSON. Drop --json.")
    if coach and debug is not None:
        raise InvalidOptionError(
            "--debug shows one decision, and --coach judges the whole game. Drop one of them."
        )
    from sim.store.runs import RunFolder

    folder = RunFolder.open(Store.named(results), name)
    from sim.replay.replayer import Replayer

    with Replayer(folder) as replayer:
        if gap := replayer.confinement_gap(index):
            warn(gap)
        game = replayer.replay(index, retrace=debug is None)
    if seat is not None:
        game = game.seen_by(seat)
    lesson = None
    if coach:
        from sim.replay.coach import review

        lesson = review(game, folder.manifest.seed)
    if debug is not None:
        _debug(replayer, game, debug, bot)
    elif as_json:
        print_json(_as_json(name, game) | ({"coach": _lesson_as_json(lesson)} if lesson else {}))
    else:
        say("\n".join(_lines(name, game, lesson)))
    if not game.repeats:
        warn(replayer.mismatch(game), style="red")
        raise typer.Exit(CHECK_FAILED)


def _debug(replayer: "Replayer", game: "Replay", number: int, other: str | None) -> None:
    from sim.replay.debug import bot_to_debug, debug, decision_at

    step = decision_at(game, number)
    bundle, function = bot_to_debug(replayer, game, step, other)
    warn(f"{function} now runs unconfined, with your rights: debug only bots that you trust.")
    happened = f"{game.names[step.seat]} faults." if step.fault else step.words
    say(f"Decision {number} ({game.choice_at(step)}). In the replay, {happened}")
    say("In pdb, `p view` shows the view, `n` takes a step, `c` goes on and `q` leaves.")
    debug(step, bundle, function, say)


def _lines(run: str, game: "Replay", lesson: "Lesson | None") -> list[str]:
    from sim.reports import replay as report

    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(game.names))
    seen = "" if game.watcher is None else f", as {game.names[game.watcher]} saw it"
    lines = [f"Game {game.record.index} of {run} ({game.game.title}){seen}. Seats: {seats}."]
    lines += ["A number marks a decision; --debug NUMBER stops there.", ""]
    lines += [_MARGIN + line for line in game.opening]
    marks = {mistake.step.number: mistake for mistake in lesson.mistakes} if lesson else {}
    for step in game.steps:
        if step.is_decision:
            said = report.fault(game, step) if step.fault else step.words
            lines += [f"{step.number:>4}  {said}  ({game.choice_at(step)})", *_quoted(step.output, "| ")]
        else:
            lines.append(_MARGIN + step.words)
        if step.fault:
            lines += _quoted(step.fault.traceback, "! ")
            lines.append(f"{_MARGIN}Random moves finish its game. {step.words}")
        if step.number in marks:
            lines.append(f"{_MARGIN}  ? {report.advice(marks[step.number])}")
        lines += [_MARGIN + line for line in step.sequel]
    lines += ["", *game.closing]
    if lesson:
        lines += ["", f"Coach: {report.method(lesson)}"]
        lines += [
            f"{each.step.number:>4}  {each.step.words} {report.advice(each)}" for each in lesson.mistakes
        ]
        lines += [_MARGIN + line for line in report.without_mistakes(game, lesson)]
    return lines


def _lesson_as_json(lesson: "Lesson") -> dict[str, Any]:
    mistakes = [
        {"number": step.number, "seat": step.seat, "move": step.move, "better": better, "words": words}
        | {"loss": loss.value, "low": loss.low, "high": loss.high, "samples": loss.occasions}
        for step, better, words, loss in lesson.mistakes
    ]
    return {"bot": lesson.coach, "mistakes": mistakes}


def _quoted(text: str, mark: str) -> list[str]:
    """Every line is marked, so that a bot's text cannot pass for the replay's."""
    return textwrap.indent(text, f"{_MARGIN}  {mark}", lambda _: True).splitlines()


def _as_json(run: str, game: "Replay") -> dict[str, Any]:
    return {
        "run": run,
        "game": game.game.name,
        "index": game.record.index,
        "deal": game.record.deal,
        "seats": game.names,
        "seen_by": game.watcher,
        "opening": game.opening,
        "steps": [
            {
                "number": step.number,
                "round": step.before["round"],
                "seat": step.seat,
                "move": step.move,
                "decision": step.is_decision,
                "legal": step.before.legal if step.is_decision else None,
                "words": step.words,
                "sequel": step.sequel,
                "output": step.output,
                "fault": {**step.fault._asdict(), "kind": step.fault.kind.label} if step.fault else None,
            }
            for step in game.steps
        ],
        "closing": game.closing,
        "scores": game.outcome.scores,
        "winners": game.outcome.winners,
        "repeats": game.repeats,
    }
