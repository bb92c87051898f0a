"""A replay in words: the move at hand, the round so far, prints, faults, turning points and marks."""

from collections.abc import Mapping, Sequence

import streamlit as st

from dashboard import parts
from dashboard.boards.pieces import Html, box, classes
from dashboard.replays import controls
from sim.for_pages.charts import bot_colours, chances_chart
from sim.for_pages.games import HOUSE, Chances, Lesson, Mistake, Replay, Step
from sim.for_pages.games import chances as chances_report
from sim.for_pages.games import replay as report

_STEPS_TOLD = 40


def headline(replay: Replay, number: int) -> Html:
    """`number` is a step's, or one more than the last for the end."""
    if number > len(replay.steps):
        return box("alea-move", box("count", "The end"), box("said", " ".join(replay.closing)))
    step = replay.steps[number - 1]
    is_own = replay.watcher in (None, step.seat)  # that another's move was forced would betray its hand
    how = ""
    if is_own and (step.fault or not step.is_decision):
        how = " · the only legal move" if len(step.before.legal) == 1 else " · a random move, after a fault"
    count = f"Move {number} of {len(replay.steps)}{how}"
    return box("alea-move", box("count", count), box("said", step.words))


def log(replay: Replay, number: int, marks: Mapping[int, Mistake]) -> Html:
    """Up to the move at hand and what follows from it, which comes last."""
    told = replay.steps[max(0, number - _STEPS_TOLD) : number]
    lines = [box("aside", line) for line in replay.opening] if told[0].number == 1 else []
    for step in told:
        flags = {"fault": step.fault, "coach": step.number in marks, "printed": step.output}
        said = box("said", step.words, *(box(f"flag {flag}", flag) for flag, holds in flags.items() if holds))
        entry = classes("entry", current=step.number == number)
        lines.append(box(entry, box("count", str(step.number)), said))
        lines += [box("aside", line) for line in step.sequel]
    return box("alea-log", box("lines", *lines))


def show_details(replay: Replay, step: Step, mark: Mistake | None) -> None:
    name = replay.names[step.seat]
    if mark:
        parts.note(f"Coach: {report.advice(mark)}")
    if step.fault:
        parts.warning(f"{_fault_in_words(replay, step)} It forfeits, and random moves finish its game.")
        if step.fault.traceback:
            parts.copyable(step.fault.traceback)
    if step.output:
        parts.caption(f"{name} printed:")
        parts.copyable(step.output)


def _fault_in_words(replay: Replay, step: Step) -> str:
    return f"{report.fault(replay, step).rstrip('.')}."


def show_faults(replay: Replay) -> None:
    if faulty := [step for step in replay.steps if step.fault]:
        parts.heading("Faults in this game")
    for step in faulty:
        _jump_to(step, "fault", _fault_in_words(replay, step))


def show_lesson(replay: Replay, lesson: Lesson) -> None:
    parts.heading("The coach's marks")
    for mark in lesson.mistakes:
        _jump_to(mark.step, "mark", f"{mark.step.words} {report.advice(mark)}")
    parts.caption(" ".join([*report.without_mistakes(replay, lesson), report.method(lesson)]))


def show_chances(replay: Replay, chances: Chances, labels: Sequence[str], number: int) -> None:
    """`labels` are those of all the run's bots, which fix the colours."""
    if not any(len(line) > 1 for line in chances.by_seat):
        return
    parts.heading("Chance to win")
    of_bot, seated = bot_colours(labels), [labels[bot] for bot in replay.record.bots]
    colours = [of_bot[name] for name in [*seated, HOUSE][: len(replay.names)]]
    figure = chances_chart(chances, replay.names, colours, number, len(replay.steps) + 1)
    parts.chart(figure, name="chances")
    for turn in chances.turning_points:
        _jump_to(replay.steps[turn.before.number - 1], "turn", chances_report.turning_point(replay, turn))
    turns = "Grey areas are turning points." if chances.turning_points else chances_report.NO_TURNING_POINT
    parts.caption(
        f"The upright line is the move on the table. {turns} {chances_report.method(replay, chances)}"
    )


def _jump_to(step: Step, kind: str, text: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        at = step.number
        st.button(f"Move {at}", key=f"{kind} {at}", on_click=controls.go, kwargs={"step": at}, width=110)
        st.html(box(f"alea-moment {kind}", text))
