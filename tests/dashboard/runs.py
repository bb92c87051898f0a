"""What the dashboard's tests know about their store."""

from sim.store.runs import RunFolder
from sim.tournament.results import Results

MARKUP = "<a href='/x'>a</a> ![b](/b.png) <img src=/c.png> **d** %{y}"


def results_of(store, name):
    return Results(RunFolder.open(store, name))
