"""Bots that cannot be compiled. A line that is refused ends in words that its refusal must hold."""
# ruff: noqa

import random
import statistics
import time
from functools import cache

SEEN = {}
MIXED = [1, "two"]
calls = 0


class Node:
    def __init__(self):
        self.visits = 0


def each_move(view):
    yield from view.legal  # return that


def average(items):
    return sum(items) / len(items)


@cache  # calls itself
def ways(count):
    return 1 if count < 2 else ways(count - 1) + ways(count - 2)


def in_the_source(view, rng):
    global calls  # view.history
    import math  # top of the file

    calls += 1
    start = time.time()  # fixed number of steps
    node = Node()  # NamedTuple
    node.visits += 1  # change an attribute
    SEEN[view.hand] = 1  # the global `SEEN`
    try:  # Test first
        mean = average(chip for chip in view.hand)  # square brackets
    except ZeroDivisionError:
        mean = nothing  # `nothing` is not defined
    drawn = random.choices(view.legal)  # rng.choice
    name = MIXED[view.round]  # mixes int and str
    twice = (chip for chip in view.hand)  # used up in one place
    first, second = max(twice), min(twice)
    keys = [lambda: chip for chip in view.hand]  # inner function
    halves = [last := chip // 2 for chip in view.hand]  # outside its comprehension
    return next(each_move(view)) + ways(last)


def phase(view):
    if view.taking:
        return "take"
    return 3  # another line returns a string


def in_the_types(view, rng):
    position = view.as_dict()  # remove `compiled=True`
    first = view.lgeal[0]  # Did you mean `.legal`?
    both = view.hand + [3]  # a tuple of whole numbers and a list of whole numbers
    top = 0
    if view.table:
        top = view.table  # `top` is
    drawn = rng.randint(0, 3)  # `randrange`
    left = [chip for chip in set(range(12)) - set(view.hand)]  # `sorted(...)`
    share = sum(chip / 7 for chip in {1, view.round})  # sum of floats
    middle = view.hand[len(view.hand) / 2]  # must be a whole number
    players, limit = view.rules  # 2 names
    print(view)  # into text
    mean = statistics.mean(chip / 2 for chip in view.hand)  # Divide `sum` by `len`
    best = max(view.banked, key=lambda chips: chips.total)  # has no `.total`
    return phase(view) + top


def add_half(totals):  # 0.0 in place of 0
    totals[0] += 0.5


def through_a_helper(view, rng):
    totals = [0 for _ in view.legal]
    add_half(totals)
    return sum(chip for chip in view.legal)


class Settings:
    @property
    def top(self):
        raise RuntimeError


SETTINGS = Settings()


def with_a_broken_global(view, rng):
    return SETTINGS.top
