"""A bot's tuning in words, as a table, and as the object that `--json` prints."""

import shlex
import textwrap
from typing import Any

from sim.errors import as_flag, worded
from sim.parameters import shown, suffix
from sim.phrases import Quantity, Verdict, counted, games_on_deals, listed
from sim.reports import trials
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.tables import Cell, Table
from sim.studies.bot_tuning.effects import NEGLIGIBLE, Matters
from sim.studies.bot_tuning.result import BotTuning, Naming, TunedParameter

_MATTERS = {"yes": "yes", "no": "no", "unclear": "too few games to tell"}
_INTERVALS = "The numbers in brackets give the range that holds the true value with 95% certainty."
_EFFECTS = (
    "To see what matters, each parameter alone was set to its value before, and to both ends of its range. "
    "Its effect is how much stronger the bot was with the first of the two values than with the second."
)
_MOST_NAMED = 8


def name_of(naming: Naming) -> str:
    if not naming.is_callable:
        return naming.bot + suffix(naming.values)
    keywords = [f"{name}={value!r}" for name, value in naming.values.items()]
    return f"functools.partial({', '.join([naming.bot, *keywords])})" if keywords else naming.bot


def stopping(best: Naming) -> str:
    return f"Stopping. The best so far is {name_of(best)}. Confirming it; Ctrl-C again ends at once."


def verdict(tuning: BotTuning) -> Verdict:
    bot, gain = tuning.setting.manifest.labels[0], tuning.gain
    if not tuning.has_changed:
        return Verdict("Nothing was gained", f"No values were found that beat those of {bot}")
    sample = f"{games_on_deals(gain.occasions, gain.deals)} that the search never saw"
    if tuning.has_gained:
        return Verdict(
            f"The new values make {bot} stronger by {trials.elo(gain)}", f"This was measured in {sample}"
        )
    change = Quantity(gain, unit=" Elo", is_signed=True, as_range=True)
    detail = f"The values found are not clearly better: they change {bot} by {change}, in {sample}"
    return Verdict("Nothing was gained", detail)


def table(tuning: BotTuning) -> Table:
    headings = ["Parameter", "Range", ">Before", ">After", "Matters", ">Effect, Elo", "Of values"]
    return Table(headings, [_row(each) for each in tuning.parameters], "parameters")


def _row(parameter: TunedParameter) -> list[Cell]:
    span, effect = parameter.span, parameter.effect
    row: list[Cell] = [
        span.name,
        f"{shown(span.low)} to {shown(span.high)}",
        shown(span.start),
        shown(parameter.value),
    ]
    if effect is None:
        return [*row, "", "", ""]
    between = f"{shown(effect.better)} over {shown(effect.worse)}"
    return [*row, _MATTERS[effect.matters], trials.elo(effect.difference), between]


def _named(tuning: BotTuning, matters: Matters) -> list[str]:
    return [each.span.name for each in tuning.parameters if each.effect and each.effect.matters == matters]


def findings(tuning: BotTuning) -> list[str]:
    found = []
    if idle := _named(tuning, "no"):
        does, its = ("do", "their") if idle[1:] else ("does", "its")
        bound = f"{its} values that were tried differ by less than {NEGLIGIBLE:g} Elo"
        found.append(f"{listed(idle, _MOST_NAMED)} {does} not matter: {bound}.")
    for each in tuning.parameters:
        if each.edge is not None:
            beyond = f"{'below' if each.edge == each.span.low else 'above'} {shown(each.edge)}"
            found.append(
                f"{each.span.name} is at the edge of its range. Values {beyond} may be better still."
            )
    return found


def _next_steps(tuning: BotTuning) -> list[str]:
    name = name_of(tuning.naming)
    typed = name if tuning.naming.is_callable else shlex.quote(name)
    steps = [f"Name the tuned bot as {typed}" if tuning.has_gained else "Keep the values that the bot has."]
    if tuning.out:
        steps.append(f"Wrote {tuning.out}, with the values under After as its defaults.")
    return steps


def notes(tuning: BotTuning) -> list[str]:
    found = trials.notes(tuning.setting)
    if tuning.is_interrupted:
        found.append("The tuning was stopped early. These are its best values so far.")
    if effect := tuning.parameters[0].effect:
        found.append(f"{_EFFECTS} Each value played {counted(effect.difference.deals, 'game')}.")
    elif not tuning.is_interrupted:
        found.append("These are too few games to tell which parameters matter.")
    return [*found, _INTERVALS]


def blocks(tuning: BotTuning) -> list[Block]:
    lines = [Line(text) for text in (*findings(tuning), *_next_steps(tuning))]
    return [
        Line(str(verdict(tuning)), "headline"),
        Line(),
        table(tuning),
        Line(),
        *lines,
        *note_lines(notes(tuning)),
    ]


def warnings(tuning: BotTuning) -> list[str]:
    found, searching = trials.warnings(tuning.setting), tuning.searching
    if searching.faults:
        bot, games = tuning.setting.manifest.labels[0], counted(searching.seats, "game")
        lost = (
            f"While values were tried, {bot} forfeited {searching.faults:,} of {games}, which count as lost."
        )
        first = f" First: {searching.first_fault}" if searching.first_fault else ""
        found.append(f"{lost}{first}\n{textwrap.indent(searching.traceback, '  ')}".rstrip())
    if tuning.write_error:
        found.append(f"The tuned bot was not written. {worded(tuning.write_error, as_flag)}")
    return found


def _parameter_json(parameter: TunedParameter) -> dict[str, Any]:
    span, effect = parameter.span, parameter.effect
    measured = effect and {
        **effect.difference.as_columns("elo"),
        "deals": effect.difference.deals,
        "better": effect.better,
        "worse": effect.worse,
    }
    return {
        **span._asdict(),
        "value": parameter.value,
        "matters": effect.matters if effect else "unclear",
        "at_edge": parameter.edge is not None,
        "effect": measured,
    }


def as_json(tuning: BotTuning) -> dict[str, Any]:
    return {
        "params": tuning.values,
        **tuning.gain.as_columns("elo"),
        "gained": tuning.has_gained,
        "sentence": str(verdict(tuning)),
        "tuned": name_of(tuning.naming),
        "confirmation_games": tuning.gain.occasions,
        **trials.as_json(tuning.setting),
        "faults": tuning.setting.conduct[0].faults + tuning.searching.faults,
        "warnings": warnings(tuning),
        "parameters": [_parameter_json(each) for each in tuning.parameters],
        "interrupted": tuning.is_interrupted,
        "out": tuning.out and str(tuning.out),
    }
