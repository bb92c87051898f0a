"""What the dashboard's tests know about their store."""

from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.results import Results

GAMES = ("chip-trick", "216")
MARKUP = "<a href='/x'>a</a> ![b](/b.png) <img src=/c.png> **d** %{y}"
# What a page would hold if it read `MARKUP`.
READ_AS_MARKUP = "a[href='/x'], svg a, img[src$='.png'], strong:text-is('d')"
SECRET_PATH, SECRET_SOURCE = "/home/ann/my bots/weights.bin", "the winning idea"


def results_of(store, name):
    return Results(RunFolder.open(Store(store), name))
