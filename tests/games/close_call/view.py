"""What a seat may know. Each field is a function of the row's columns that its parameters name."""

from sim.engine import bits
from sim.engine import view as base
from sim.engine.seats import per_seat
from sim.engine.view import Field


def _legal(legal):
    """The totals that may be called, ascending."""
    return bits.members(legal)


def _die(die):
    """The bot's own die."""
    return die


def _calls(calls, seat, seats):
    """Per seat, starting with the bot: its call in this round, or 0."""
    return per_seat(calls, seat, seats)


def _points(points, seat, seats):
    """Per seat, the points earned."""
    return per_seat(points, seat, seats)


def _rounds_left(round, rules):
    """How many rounds follow this one."""
    return rules.rounds - round


class View(base.View):
    __slots__ = ()
    legal = Field(_legal)
    die = Field(_die)
    calls = Field(_calls)
    points = Field(_points)
    rounds_left = Field(_rounds_left)
