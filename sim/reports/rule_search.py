"""What a search for rules found, in words, as a table and as JSON."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.estimate import Estimate
from sim.games import get_game
from sim.phrases import Quantity, Verdict, assigned, counted, listed, number, percent, percentage_points
from sim.reports.balance import weak_play
from sim.reports.blocks import Block, Line, note_lines
from sim.reports.tables import Cell, Table
from sim.stats.grading import Confirmation
from sim.studies.rule_search import measures
from sim.studies.rule_search.goals import Goal, Outcome
from sim.studies.rule_search.playing import RuleSearch, Tested
from sim.tournament.commands import command_in

LEGEND = (
    "The best sets were tested on new deals, which the search never met. A goal counts as reached only if "
    "the whole range lies within it. The other rows show what each set costs."
)
_HEADINGS = {
    measures.SEAT_GAP: "Widest gap between seats, percentage points",
    measures.SOLO_WINS: "The player wins, %",
    measures.HOUSE_WINS: "The house wins, %",
    measures.ROUNDS: "Rounds in a game",
    measures.SHARED_WINS: "Shared wins, %",
    measures.COMEBACKS: "Winner was behind halfway, %",
    measures.SKILL: "Random play wins, %",
}
# Each with the least change that is worth a word: a share of the rounds, or else a difference of two shares.
_SIDE_EFFECTS = {
    measures.ROUNDS: ("the number of rounds in a game is {} instead of {}", 0.15),
    measures.SEAT_GAP: ("the widest gap between seats is {} of the wins instead of {}", 0.04),
    measures.SOLO_WINS: ("the player wins {} of the games instead of {}", 0.05),
    measures.HOUSE_WINS: ("the house wins {} of the games instead of {}", 0.03),
    measures.SHARED_WINS: ("{} of the wins are shared instead of {}", 0.02),
    measures.COMEBACKS: ("the winner was behind halfway in {} of the games instead of {}", 0.1),
    measures.SKILL: ("random play wins {} of its games instead of {}", 0.05),
}
_OUTCOMES = {Outcome.REACHED: "reached", Outcome.UNSURE: "too close to tell", Outcome.MISSED: "missed"}


def _changes(search: RuleSearch, tested: Tested) -> dict[str, Any]:
    before, after = search.plan.present, tested.options
    return {
        name: value for name, value in after.shown().items() if getattr(before, name) != getattr(after, name)
    }


def _wish(goal: Goal) -> str:
    if goal.measure == measures.SEAT_GAP:
        return f"seats that are even to within {100 * goal.high:g} percentage points"
    if goal.measure == measures.ROUNDS:
        return f"games of {goal.low:g} to {goal.high:g} rounds"
    if goal.measure == measures.SOLO_WINS:
        return f"a player who wins {100 * goal.low:g}% to {100 * goal.high:g}% of the games"
    return f"at most {goal.high:.1%} shared wins"


def setting(search: RuleSearch) -> str:
    manifest = search.plan.run.manifest
    table = [
        get_game(manifest.game).title,
        counted(manifest.players, "player"),
        *assigned(manifest.changed_rules),
    ]
    wishes = listed([_wish(goal) for goal in search.goals])
    return f"{', '.join(table)}, played by {listed(manifest.labels, 4)}. The goal: {wishes}."


def _figure(measure: str, estimate: Estimate) -> str:
    if measure == measures.SEAT_GAP:
        return f"the widest gap between two seats is {percentage_points(estimate)}"
    if measure == measures.ROUNDS:
        return f"the number of rounds in a game is {_rounds(estimate)}"
    if measure == measures.SOLO_WINS:
        return f"the player wins {percent(estimate)} of the games"
    return f"{percent(estimate)} of the wins are shared"


def _rounds(estimate: Estimate) -> Quantity | str:
    return f"{estimate.value:g}" if estimate.low is None else number(estimate, 1)


def _figures(search: RuleSearch, found: Mapping[str, Estimate]) -> str:
    return listed(
        [_figure(goal.measure, found[goal.measure]) for goal in search.goals if goal.measure in found]
    )


def verdict(search: RuleSearch) -> Verdict:
    now, games = _figures(search, search.present.measures), counted(search.plan.run.manifest.games, "game")
    if not search.best:
        if search.present.outcome == Outcome.REACHED:
            return Verdict("The rules reach the goal as they are", f"Now, {now}", games)
        return Verdict(
            "The rules may reach the goal as they are. More games would tell", f"Now, {now}", games
        )
    best = search.best[0]
    rules, then = listed(assigned(_changes(search, best))), _figures(search, best.measures)
    tried = f"{search.tried:,} set{'' if search.tried == 1 else 's'} of rules"
    headlines = {
        Outcome.REACHED: f"With {rules}, the goal is reached",
        Outcome.UNSURE: f"With {rules}, the goal may be reached. More games would tell",
        Outcome.MISSED: f"No rules reach the goal, among the {tried} tried. The nearest is {rules}",
    }
    return Verdict(headlines[best.outcome], f"Then, {then}. Now, {now}", f"{games} each")


def side_effects(search: RuleSearch) -> str:
    """What else the best rules surely change, by enough to be felt."""
    if not search.best:
        return ""
    now, then, found = search.present.measures, search.best[0].measures, []
    for measure in (_SIDE_EFFECTS.keys() & now.keys() & then.keys()) - {
        goal.measure for goal in search.goals
    }:
        (words, least), before, after = _SIDE_EFFECTS[measure], now[measure], then[measure]
        is_rounds, change = measure == measures.ROUNDS, after.less(before)
        is_sure = change.is_beyond(0, 0) or (is_rounds and change.low is None)
        if is_sure and abs(change.value) >= least * (before.value if is_rounds else 1):
            spell = _rounds if is_rounds else percent
            found.append(words.format(spell(after), spell(before)))
    if not found:
        return "These games show no other large change."
    return f"These rules also change other things: {'; '.join(sorted(found))}."


def advice(search: RuleSearch) -> str:
    """What the second bot says of the best rules, or what to try next."""
    if not search.best:
        return ""
    best, second = search.best[0], search.plan.second
    if best.outcome == Outcome.MISSED:
        return "Let more rules change, give them wider ranges, or ask for less."
    if not (second and best.retried):
        return "Not yet confirmed: this game names no second bot to try it with."
    sample = counted(second.manifest.games, "game")
    said = f"when the bot “{second.manifest.labels[0]}” plays, {_figures(search, best.retried)} ({sample})"
    if best.confirmation == Confirmation.NOT_YET:
        return f"Not yet confirmed: {said}. Those games cannot tell whether that reaches the goal."
    return f"{best.confirmation.value.capitalize()}: {said}."


def _cell(measure: str, estimate: Estimate | None) -> Cell:
    if estimate is None:
        return ""
    return _rounds(estimate) if measure == measures.ROUNDS else percent(estimate, "")


def table(search: RuleSearch) -> Table:
    """A column for each set of rules, and the goals' rows first."""
    every, wished = [search.present, *search.best], [goal.measure for goal in search.goals]
    rows: list[list[Cell]] = [
        [name, *(str(each.options.shown()[name]) for each in every)]
        for name in dict.fromkeys(name for each in search.best for name in _changes(search, each))
    ]
    rows.append(["The goal is", *(_OUTCOMES[each.outcome] for each in every)])
    if any(each.retried for each in search.best):
        rows.append(
            ["With a second bot", *(each.confirmation.value if each.retried else "" for each in every)]
        )
    for measure in sorted(_HEADINGS, key=lambda each: each not in wished):
        if any(measure in each.measures for each in every):
            rows.append([_HEADINGS[measure], *(_cell(measure, each.measures.get(measure)) for each in every)])
    for seat in range(len(search.present.seats) if measures.SEAT_GAP in search.present.measures else 0):
        rows.append([f"Seat {seat} wins, %", *(percent(each.seats[seat], "") for each in every)])
    headings = ["", "Now", "Best", "Second", "Third"][: len(every) + 1]
    return Table(headings, rows, "rules")


def notes(search: RuleSearch) -> list[str]:
    plan = search.plan
    sample = f"Each column comes from {counted(plan.run.manifest.games, 'game')}"
    if plan.skill:
        coach = plan.skill.manifest.labels[0]
        sample += f", but random play from {plan.skill.manifest.games:,} more, beside {coach}"
    covered = f"{search.tried:,} of the {plan.space.size:,} possible sets of rules"
    searched = [f"The search tried {covered}, in {counted(search.games, 'game')}."] if search.best else []
    return [
        LEGEND,
        f"{sample}.",
        *searched,
        *(note.text for note in plan.run.manifest.notes if note.audience == "everyone"),
    ]


def _command(search: RuleSearch) -> str:
    """It makes the report card of the best rules."""
    request, manifest = search.plan.request, search.plan.run.manifest
    rules = assigned(request.rules | _changes(search, search.best[0]))
    words = ["--like", request.like] if request.like else []
    words += ["--players", str(manifest.players), *(word for rule in rules for word in ("--rule", rule))]
    return command_in(search.plan.store, "balance", manifest.game, *words)


def blocks(search: RuleSearch) -> Iterator[Block]:
    yield Line(f"{setting(search)} Seed {search.plan.run.manifest.seed}", "note")
    yield from (Line(), table(search), Line())
    yield from note_lines([*notes(search), ""])
    yield Line(str(verdict(search)), "headline")
    if search.best:
        yield from (Line(advice(search)), Line(side_effects(search)))
        if search.best[0].outcome != Outcome.MISSED:
            yield Line(f"For a whole report card of these rules: {_command(search)}")


def warnings(search: RuleSearch) -> list[str]:
    weak = weak_play(search.plan.run.manifest)
    return [weak] if weak else []


def _tested_as_json(search: RuleSearch, tested: Tested) -> dict[str, Any]:
    def figures(found: Mapping[str, Estimate]) -> dict[str, Any]:
        keys = ("value", "low", "high", "count", "deals")
        return {name: dict(zip(keys, estimate, strict=True)) for name, estimate in found.items()}

    return {
        "changes": _changes(search, tested),
        "goal": _OUTCOMES[tested.outcome],
        "measures": figures(tested.measures),
        "confirmation": tested.confirmation.value,
        "second_bot_measures": figures(tested.retried) if tested.retried else None,
    }


def as_json(search: RuleSearch) -> dict[str, Any]:
    manifest = search.plan.run.manifest
    return {
        "game": manifest.game,
        "players": manifest.players,
        "seed": manifest.seed,
        "goals": [goal._asdict() for goal in search.goals],
        "reached": (search.best or [search.present])[0].outcome == Outcome.REACHED,
        "verdict": str(verdict(search)),
        "advice": advice(search),
        "side_effects": side_effects(search),
        "tried": search.tried,
        "games": search.games,
        "present": _tested_as_json(search, search.present),
        "best": [_tested_as_json(search, each) for each in search.best],
        "warnings": warnings(search),
        "notes": notes(search),
    }
