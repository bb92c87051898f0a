"""A replay with the coach's advice, in words and as JSON."""

import textwrap
from dataclasses import replace
from typing import Any, NamedTuple

from sim.phrases import percentage_points
from sim.replay.chances import Chances, chances_in, imagine_outlooks
from sim.replay.coach import Lesson, Mistake, review
from sim.replay.excerpt import Excerpt, excerpt_of
from sim.replay.replayer import Replay, Replayer, Step
from sim.reports import chances as chances_report
from sim.reports.blocks import Block, Line

_MARGIN = " " * 6


class Told(NamedTuple):
    run: str
    game: Replay
    excerpt: Excerpt
    lesson: Lesson | None
    chances: Chances | None
    mismatch: str  # empty if the game ended as the run recorded


def tell(
    replayer: Replayer,
    index: int,
    seat: int | None,
    coach: bool,
    move: int | None = None,
    retrace: bool = True,
) -> Told:
    whole, seed = replayer.replay(index, retrace=retrace), replayer.manifest.seed
    game = whole if seat is None else whole.seen_by(seat)
    excerpt = excerpt_of(game, move)
    lesson, chances, numbers = None, None, None if move is None else excerpt.numbers
    if coach:
        lesson = review(game, seed, numbers)
        chances = chances_in(game, imagine_outlooks(whole, seed), numbers)
    mismatch = "" if game.repeats else replayer.mismatch(game)
    return Told(replayer.folder.name, game, excerpt, lesson, chances, mismatch)


def fault(replay: Replay, step: Step) -> str:
    assert step.fault
    said = f"{replay.names[step.seat]} faults, {step.fault.kind.label.replace('_', ' ')}"
    return f"{said}: {step.fault.message}" if step.fault.message else said


def advice(mistake: Mistake) -> str:
    loss = replace(percentage_points(mistake.loss), as_range=True)
    return (
        f"Better: it {mistake.words}. Its own move lowered its chance to win by {loss}, "
        f"judging by {mistake.loss.occasions:,} imagined games."
    )


def method(lesson: Lesson) -> str:
    return (
        f"Each move is judged by what its seat knew, with {lesson.coach} playing on for every seat. "
        "A range holds the true value with 95% certainty."
    )


def without_mistakes(replay: Replay, lesson: Lesson) -> list[str]:
    marked = {mistake.step.seat for mistake in lesson.mistakes}
    return [f"{replay.names[seat]} made no clear mistake." for seat in lesson.seats if seat not in marked]


def blocks(told: Told) -> list[Block]:
    return [Line("\n".join(lines(told)))]


def warnings(told: Told) -> list[str]:
    return [told.mismatch] if told.mismatch else []


def lines(told: Told) -> list[str]:
    run, game, excerpt, lesson = told.run, told.game, told.excerpt, told.lesson
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(game.names))
    seen = "" if game.watcher is None else f", as {game.names[game.watcher]} saw it"
    lines = [f"Game {game.record.index} of {run} ({game.game.title}){seen}. Seats: {seats}."]
    lines += ["A number marks a decision. `alea replay --debug NUMBER` stops there.", ""]
    lines += [_MARGIN + line for line in excerpt.opening]
    marks = {mistake.step.number: mistake for mistake in lesson.mistakes} if lesson else {}
    for step in excerpt.steps:
        if step.is_decision:
            said = fault(game, step) if step.fault else step.words
            lines += [f"{step.number:>4}  {said}  ({game.choice_at(step)})", *_quoted(step.output, "| ")]
        else:
            lines.append(_MARGIN + step.words)
        if step.fault:
            lines += _quoted(step.fault.traceback, "! ")
            lines.append(f"{_MARGIN}Random moves finish its game. {step.words}")
        if step.number in marks:
            lines.append(f"{_MARGIN}  ? {advice(marks[step.number])}")
        lines += [_MARGIN + line for line in step.sequel]
    lines += ["", *excerpt.closing]
    if excerpt.move is not None:
        lines.append(f"That was move {excerpt.move} of {len(game.steps)}.")
    if lesson:
        lines += ["", f"Coach: {method(lesson)}"]
        lines += [f"{each.step.number:>4}  {each.step.words} {advice(each)}" for each in lesson.mistakes]
        lines += [_MARGIN + line for line in without_mistakes(game, lesson)]
    if told.chances:
        lines += _turning_points(game, told.chances)
    return lines


def _turning_points(game: Replay, chances: Chances) -> list[str]:
    turns = [chances_report.turning_point(game, turn) for turn in chances.turning_points]
    heading = f"Turning points: {chances_report.method(game, chances)}"
    return ["", heading, *(_MARGIN + line for line in turns or [chances_report.NO_TURNING_POINT])]


def _lesson_as_json(lesson: Lesson) -> dict[str, Any]:
    mistakes = [
        {"number": step.number, "seat": step.seat, "move": step.move, "better": better, "words": words}
        | {"loss": loss.value, "low": loss.low, "high": loss.high, "samples": loss.occasions}
        for step, better, words, loss in lesson.mistakes
    ]
    return {"bot": lesson.coach, "mistakes": mistakes}


def _quoted(text: str, mark: str) -> list[str]:
    """Every line is marked, so that a bot's text cannot pass for the replay's."""
    return textwrap.indent(text, f"{_MARGIN}  {mark}", lambda _: True).splitlines()


def as_json(told: Told) -> dict[str, Any]:
    run, game, excerpt, lesson = told.run, told.game, told.excerpt, told.lesson
    return {
        "run": run,
        "game": game.game.name,
        "index": game.record.index,
        "deal": game.record.deal,
        "seats": game.names,
        "seen_by": game.watcher,
        "up_to_move": excerpt.move,
        "opening": excerpt.opening,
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
            for step in excerpt.steps
        ],
        "closing": excerpt.closing,
        "scores": game.outcome.scores,
        "winners": game.outcome.winners,
        "repeats": game.repeats,
        **({"coach": _lesson_as_json(lesson)} if lesson else {}),
        **({"chances": chances_report.as_json(game, told.chances)} if told.chances else {}),
    }
