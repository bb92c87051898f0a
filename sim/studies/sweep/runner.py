"""Starts and resumes sweeps: one variant after another, on one set of workers."""

import contextlib
import dataclasses
import functools

from sim.errors import AleaError
from sim.players.loaded import stored_bot
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.sweep.grid import partners
from sim.studies.sweep.pairing import compare, is_current
from sim.studies.sweep.plan import SweepPlan
from sim.studies.sweep.results import SweepResults
from sim.tournament.plan import Plan
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, extended, resume_run, saying_how_to_resume, workers_of
from sim.tournament.schedule import schedule_of
from sim.tournament.stored_shards import read_stored_shards


def start_sweep(plan: SweepPlan, store: Store, name: str | None, context: PlayContext) -> SweepResults:
    folder = SweepFolder.create(store, name, plan.record, plan.copies())
    try:
        return resume_sweep(folder, context)
    except AleaError:
        if not store.has_run(folder.run_name(0)):
            folder.remove()  # nothing was played, and its name stays free
        raise


def resume_sweep(folder: SweepFolder, context: PlayContext, games: int | None = None) -> SweepResults:
    """Play and compare what is missing or damaged. `games` extends every variant to that many."""
    with folder.writing(), saying_how_to_resume(folder, errors=False), contextlib.ExitStack() as stack:
        variants = tuple(
            variant.model_copy(update={"manifest": extended(variant.manifest, games, folder.name)})
            for variant in folder.record.variants
        )
        record = folder.record.model_copy(update={"variants": variants})
        manifests = [variant.manifest for variant in record.variants]
        stored, wanted = zip(*(_progress(folder, *each) for each in enumerate(manifests)), strict=True)
        context = dataclasses.replace(context, on_note=functools.cache(context.on_note))  # each note once
        if stored != wanted:
            workers = stack.enter_context(workers_of(manifests[0], context))
            context = context.on(workers)
        if record != folder.record:
            folder.replace_record(record)
        done, finished = list(stored), list[Results]()
        for variant in range(len(manifests)):
            results = _finish(folder, variant, context.within(sum(done) - done[variant], sum(wanted)))
            done[variant] = results.games_played
            finished.append(results)
            # The first comes last, since that comparison marks the variant as complete.
            for other in reversed(partners(record.variants, variant)):
                comparison = folder.read_comparison(variant, other)
                if not (comparison and is_current(comparison, results, finished[other])):
                    tell = functools.partial(context.on_progress, sum(done), sum(wanted))
                    folder.write_comparison(variant, other, compare(results, finished[other], tell))
    return SweepResults(folder)


def _progress(folder: SweepFolder, variant: int, planned: Manifest) -> tuple[int, int]:
    """The games that its run holds whole, and those that it should."""
    run = folder.run(variant)
    if run is None:
        return 0, planned.games
    gaps = read_stored_shards(run, thorough=True).gaps(run.manifest.deals)
    stored = run.manifest.games - sum(map(schedule_of(planned).games_in, gaps))
    return stored, max(planned.games, run.manifest.games)


def _finish(folder: SweepFolder, variant: int, context: PlayContext) -> Results:
    """Each run is a session of its own, so no bot's process lives to meet a deal in a second variant."""
    planned, run = folder.record.variants[variant].manifest, folder.run(variant)
    if run is None:
        loaded_bots = [stored_bot(bot, folder.bot_files(bot), folder.path) for bot in planned.bots]
        plan = Plan(planned, {each.bot.version: each.bundle for each in loaded_bots})
        run = RunFolder.create(folder.store, folder.run_name(variant), planned, plan.copies())
    return resume_run(run, context, max(planned.games, run.manifest.games), part_of=folder)
