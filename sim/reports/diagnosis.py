"""A diagnosis in words, and as the object that `--json` prints."""

import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from sim.engine.game import HOUSE
from sim.engine.position import Position
from sim.estimate import Estimate
from sim.phrases import Verdict, counted, listed
from sim.reports import trials
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.view_tests import view_test
from sim.store import Store
from sim.studies.diagnosis.result import Diagnosis, Example, Habit, Weakness
from sim.tournament.commands import command_in
from sim.tournament.plan import playable
from sim.tournament.schedule import schedule_of


class Diagnosed(NamedTuple):
    diagnosis: Diagnosis
    store: Store  # that holds its run


class ShownExample(NamedTuple):
    position: Position
    names: list[str]  # by seat
    choice: str  # what the bot had before it
    advice: str
    story: list[str]  # the round so far, as the bot saw it
    test: str  # empty where none can be written


def situation(weakness: Weakness) -> str:
    return " ".join(filter(None, [weakness.kind or "your play", weakness.circumstance]))


def price(weakness: Weakness, is_first: bool) -> str:
    """Such as "Banking costs you most: 85 Elo (70 to 100)"."""
    said = situation(weakness)
    return f"{said[0].upper()}{said[1:]} costs you{' most:' if is_first else ''} {trials.elo(weakness.gain)}"


def habits(weakness: Weakness) -> list[str]:
    return [f"{_habit(habit)}. {_evidence(habit)}" for habit in weakness.habits]


def _habit(habit: Habit) -> str:
    when = f", mostly when {listed(habit.clues)}" if habit.clues else ""
    return habit.words.removesuffix(".") + when


def _evidence(habit: Habit) -> str:
    overall, inside = habit.overall, habit.with_clues
    if habit.clues:
        outside = f"{overall.wrong - inside.wrong:,} of {counted(overall.of - inside.of, 'other')}"
        return f"That was so in {inside.wrong:,} of {counted(inside.of, 'such case')}, and in {outside}."
    said = f"That was so in {overall.wrong:,} of the {counted(overall.of, 'time')} that you had this choice"
    return f"{said}." if 2 * overall.wrong > overall.of else f"{said}, so do not always do the opposite."


def _sample(gain: Estimate) -> str:
    return f"{counted(gain.deals, 'deal')}, each played with and without the coach"


def verdict(diagnosis: Diagnosis) -> Verdict:
    name, coach = diagnosis.setting.manifest.labels[0], diagnosis.coach
    if diagnosis.weaknesses:
        worst = diagnosis.weaknesses[0]
        habit = _habit(worst.habits[0]) if worst.habits else ""
        return Verdict(price(worst, is_first=True), habit, _sample(worst.gain))
    if not diagnosis.decisions:
        return Verdict(f"{name} cannot be diagnosed", "No game that was watched ended without a fault")
    if not (unclear := diagnosis.largest_unclear):
        detail = f"{name} made the same move as the coach, {coach}, every time"
        return Verdict("No weakness was found", detail, f"{counted(diagnosis.decisions, 'decision')} watched")
    if (whole := diagnosis.whole_gain) and whole.low is not None and whole.low > 0:
        detail = "There were too few games to tell in which kinds of decision. More games would show it"
        return Verdict(
            f"The coach does better than {name}, but it is not clear where", detail, _sample(whole)
        )
    detail = (
        f"The kind of decision that may cost most costs {trials.elo(unclear)}. More games might show more"
    )
    return Verdict("No clear weakness was found", detail, _sample(unclear))


def method(diagnosis: Diagnosis) -> list[str]:
    said = [
        f"A price is what the bot would gain if the coach, {diagnosis.coach}, made those decisions for it. "
        "The prices do not add up, because one decision affects the next.",
        "The prices were measured on new deals, after the list was chosen. "
        "With 95% certainty, all the ranges hold their true values.",
    ]
    gain = diagnosis.whole_gain
    whole = [f"If the coach made all its decisions, the bot would gain {trials.elo(gain)}."] if gain else []
    return [*whole, *said] if diagnosis.weaknesses else whole


def shown(diagnosis: Diagnosis, weakness: Weakness, example: Example) -> ShownExample:
    manifest, positions = diagnosis.setting.manifest, diagnosis.positions(example)
    position, view = positions[-1], positions[-1].view()
    words = position.game.words(playable(manifest)[1])
    bots = schedule_of(manifest).seatings(example.game, example.game + 1).bots[0].tolist()
    labels = [manifest.labels[bot] for bot in bots]
    names = [f"{name}[{seat}]" if labels.count(name) > 1 else name for seat, name in enumerate(labels)]
    names += [HOUSE] * (position["seats"] - len(names))
    own, better = (words.describe_move(view, move) for move in (example.move, example.better))
    advice = f"{names[example.seat]} {own}. Better: it {better}."
    name = f"{weakness.kind} game {example.game} move {example.number}"
    test = view_test(position.game, manifest, diagnosis.module, name, view, example.better)
    story = list(_story(words, positions, example, names))
    return ShownExample(position, names, words.describe_choice(view), advice, story, test)


def _story(words: Any, positions: list[Position], example: Example, names: list[str]) -> Iterator[str]:
    first = next(at for at, each in enumerate(positions) if each["round"] == positions[-1]["round"])
    yield from words.describe_start(positions[first], names, example.seat)
    for before, move, after in zip(
        positions[first:], example.earlier[first:], positions[first + 1 :], strict=False
    ):
        yield f"{names[before['seat']]} {words.describe_move(before.view(), move)}."
        yield from words.describe_sequel(before, move, after, names, example.seat)


def _replay_command(diagnosed: Diagnosed, example: Example) -> str | None:
    if not (run := diagnosed.diagnosis.run):
        return None
    return command_in(
        diagnosed.store, "replay", run, example.game, "--seat", example.seat, "--move", example.number
    )


def blocks(diagnosed: Diagnosed) -> Iterator[Block]:
    diagnosis = diagnosed.diagnosis
    yield from note_lines(trials.notes(diagnosis.setting))
    for place, weakness in enumerate(diagnosis.weaknesses):
        yield Line(f"\n{place + 1}. {price(weakness, is_first=place == 0)}.", "headline")
        yield Line(textwrap.indent("\n".join(_details(diagnosed, weakness)), "   "))
    yield Line()
    yield from note_lines(method(diagnosis))
    if len(diagnosis.weaknesses) > 1:
        yield Line("The JSON has a test for every position, and the round that led to it.", "note")
    yield Line(str(verdict(diagnosis)), "headline")


def _details(diagnosed: Diagnosed, weakness: Weakness) -> Iterator[str]:
    yield from habits(weakness)
    told = [shown(diagnosed.diagnosis, weakness, example) for example in weakness.examples]
    for example, each in zip(weakness.examples, told, strict=True):
        yield f"- With {each.choice}: {each.advice}"
        if command := _replay_command(diagnosed, example):
            yield f"  {command}"
    if test := next((each.test for each in told if each.test), ""):
        yield from ("", "A test that passes once the bot makes the better move:", "", test.rstrip())


def warnings(diagnosed: Diagnosed) -> list[str]:
    return trials.warnings(diagnosed.diagnosis.setting)


def as_json(diagnosed: Diagnosed) -> dict[str, Any]:
    diagnosis = diagnosed.diagnosis
    weaknesses = [
        {
            "situation": situation(weakness),
            **weakness.gain.as_columns("elo"),
            "deals": weakness.gain.deals,
            "sentence": " ".join(
                [f"{price(weakness, place == 0)}.", *(f"{_habit(each)}." for each in weakness.habits)]
            ),
            "habits": [habit.model_dump() for habit in weakness.habits],
            "examples": [_example_as_json(diagnosed, weakness, example) for example in weakness.examples],
        }
        for place, weakness in enumerate(diagnosis.weaknesses)
    ]
    whole = diagnosis.whole_gain
    return {
        **trials.as_json(diagnosis.setting),
        "coach": diagnosis.coach,
        "sentence": str(verdict(diagnosis)),
        "weaknesses": weaknesses,
        "all_decisions": whole and {**whole.as_columns("elo"), "deals": whole.deals},
        "run": diagnosis.run or None,
    }


def _example_as_json(diagnosed: Diagnosed, weakness: Weakness, example: Example) -> dict[str, Any]:
    told = shown(diagnosed.diagnosis, weakness, example)
    return {
        "view": told.position.view().as_dict(),
        **example.model_dump(include={"move", "better", "game", "seat"}),
        "number": example.number,
        "words": told.advice,
        "story": told.story,
        "replay": _replay_command(diagnosed, example),
        "test": told.test or None,
    }
