"""A replay's faults and the coach's advice, in words."""

from dataclasses import replace

from sim.phrases import percentage_points
from sim.replay.coach import Lesson, Mistake
from sim.replay.replayer import Replay, Step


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
