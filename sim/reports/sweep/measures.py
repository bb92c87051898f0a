"""What a sweep's measures are called, and how their figures are written."""

from dataclasses import replace

from sim.engine.game import HOUSE
from sim.estimate import Estimate
from sim.phrases import Quantity, number, percent
from sim.stats import paired
from sim.studies.sweep.results import Measure, Row, SweepResults

# Each kind of measure: its title, and what to say when it rises and when it falls. `{}` is a seat or a bot.
_WORDS = {
    paired.EDGE: ("First seat's advantage", "the first seat does better", "the first seat does worse"),
    paired.ROUNDS: ("Game length", "games are longer", "games are shorter"),
    paired.WINNING_SCORE: ("Winner's score", "the winner scores more", "the winner scores less"),
    paired.MARGIN: ("Winning margin", "games are won by more", "games are closer"),
    paired.SHARED: ("Shared wins", "more wins are shared", "fewer wins are shared"),
    paired.SEAT_WIN: ("Wins of {}", "{} wins more often", "{} wins less often"),
    paired.BOT_WIN: ("Wins of {}", "the bot {} wins more often", "the bot {} wins less often"),
}


def words_of(measure: Measure) -> list[str]:
    seat, bot = measure.subject.get("seat"), measure.subject.get("bot")
    who = bot or ("the house" if seat == HOUSE else f"seat {seat}")
    return [words.format(who) for words in _WORDS[measure.kind]]


def title(measure: Measure) -> str:
    return words_of(measure)[0]


def unit(sweep: SweepResults, measure: Measure) -> str:
    """Of a difference."""
    if measure.is_share:
        return "percentage points"
    return "rounds" if measure.kind == paired.ROUNDS else sweep.game.score_name


def heading(sweep: SweepResults, measure: Measure) -> str:
    return f"{title(measure)}, {'%' if measure.is_share else unit(sweep, measure)}"


def quantity(measure: Measure, estimate: Estimate) -> Quantity:
    return percent(estimate, "") if measure.is_share else number(estimate, 2)


def difference(row: Row, comparisons: int = 1) -> Quantity:
    assert row.difference
    return replace(quantity(row.measure, row.difference.estimate(comparisons)), is_signed=True)


def centre(sweep: SweepResults, measure: Measure) -> tuple[float, str]:
    """The figure that a map of the variants leaves without colour, and its name."""
    if measure.kind == paired.EDGE:
        return 0, "an even share"
    rows = [row for row in sweep.rows if row.measure == measure]
    usual = next((row for row in rows if row.variant is sweep.baseline), rows[0])
    return quantity(measure, usual.estimate).estimate.value, f"the figure for {usual.variant.label}"
