"""Stored runs, sweeps and studies, and their reports."""

from sim.parameters import suffix
from sim.reports import balance, check, deck_tuning, duel, flaws, losses, run, seats, sweep
from sim.reports.run import INTERVALS, rank_range
from sim.stats.effort import doubled_pairs
from sim.stats.grading import CARDS, COMEBACKS, LENGTH, LUCK, SEATS, SKILL, Confirmation, Grade, worst_first
from sim.stats.matchups import FALSE_ALARMS
from sim.stats.progress import by_thinking_time, order_stands_since
from sim.stats.ratings import CENTRE
from sim.stats.summary import FAULT, OUTPUT
from sim.store.manifest import BotVersion, Manifest
from sim.store.registry import Registry
from sim.store.runs import (
    SERVICE_PREFIX,
    Revision,
    RunFolder,
    listed_run_names,
    manifest_changed_at,
    run_names,
)
from sim.store.sweeps import SweepFolder, sweep_names
from sim.store.versions import versions_of
from sim.studies.balance.analysis import Balance, CardLine
from sim.studies.balance.request import USUAL_GAMES
from sim.studies.duel.result import Duel
from sim.studies.sweep.results import COMPLETE, Measure, Row, SweepResults
from sim.studies.sweep.retrials import games_to_try, retrials_of
from sim.tournament.commands import command_for
from sim.tournament.losses import Loss, worst_losses
from sim.tournament.results import Results
