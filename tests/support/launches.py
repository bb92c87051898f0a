"""Launches of each kind."""

from functools import partial

from sim.service.launches.specs import Launch

Tournament, Duel, Sweep = (partial(Launch, kind=kind) for kind in ("tournament", "duel", "sweep"))
Tuning = partial(Launch, kind="tuning", game="216")
