"""Starts and resumes sweeps: one variant after another, on one set of workers."""

import contextlib
import dataclasses
import functools

from sim.errors import AleaError, InvalidOptionError, Option
from sim.players.naming import stored_bot
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder, Variant
from sim.studies.sweep.pairing import compare, is_current
from sim.studies.sweep.plan import SweepPlan
from sim.studies.sweep.results import SweepResults, resume_command
from sim.tournament.commands import command_for
from sim.tournament.plan import Plan, parse_games
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, RunInterrupted, resume_run, workers_of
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


def resume_sweep(
    folder: SweepFolder, context: PlayContext, games: int | float | str | None = None
) -> SweepResults:
    """Play and compare what is missing or damaged. `games` extends every variant to that many."""
    with folder.writing(), contextlib.ExitStack() as stack:
        try:
            record = folder.record.model_copy(update={"variants": _extended(folder, games)})
            manifests = [variant.manifest for variant in record.variants]
            stored, wanted = zip(*(_progress(folder, *each) for each in enumerate(manifests)), strict=True)
            context = dataclasses.replace(context, on_note=functools.cache(context.on_note))  # each note once
            if stored != wanted:
                workers = stack.enter_context(workers_of(manifests[0], context))
                context = dataclasses.replace(context, workers=workers)
            if record != folder.record:
                folder.replace_record(record)
            done = list(stored)
            for variant in range(len(manifests)):
                results = _finish(folder, variant, _within(context, sum(done) - done[variant], sum(wanted)))
                done[variant] = results.games_played
                if variant == 0:
                    first = results
                comparison = folder.read_comparison(variant)
                if not (comparison and is_current(comparison, results, first)):
                    tell = functools.partial(context.on_progress or (lambda *_: None), sum(done), sum(wanted))
                    folder.write_comparison(variant, compare(results, first, tell))
        except KeyboardInterrupt:
            way_on = f"Go on with: {resume_command(folder)}"
            raise RunInterrupted(f"Stopped; the finished shards are kept. {way_on}") from None
    return SweepResults(folder)


def _extended(folder: SweepFolder, games: int | float | str | None) -> tuple[Variant, ...]:
    if games is None:
        return folder.record.variants
    count, variants = parse_games(games), []
    for variant in folder.record.variants:
        schedule = schedule_of(variant.manifest)
        deals = schedule.deals_for(count)
        if deals < variant.manifest.deals:
            raise InvalidOptionError(
                f"{folder.name!r} is a sweep of {variant.manifest.games:,} games a variant. Give ",
                Option("games"),
                " a new, larger number for each.",
            )
        longer = variant.manifest.model_copy(update={"deals": deals, "games": schedule.first_game(deals)})
        variants.append(variant.model_copy(update={"manifest": longer}))
    return tuple(variants)


def _progress(folder: SweepFolder, variant: int, planned: Manifest) -> tuple[int, int]:
    """The games that its run holds whole, and those that it should."""
    run = folder.run(variant)
    if run is None:
        return 0, planned.games
    first_game, shards = schedule_of(planned).first_game, read_stored_shards(run, thorough=True).shards
    stored = sum(first_game(shard.stop) - first_game(shard.start) for shard in shards)
    return stored, max(planned.games, run.manifest.games)


def _within(context: PlayContext, others: int, total: int) -> PlayContext:
    """Reports one run's progress as that of the whole sweep."""
    if report := context.on_progress:
        return dataclasses.replace(context, on_progress=lambda games, _: report(others + games, total))
    return context


def _finish(folder: SweepFolder, variant: int, context: PlayContext) -> Results:
    """Each run is a sitting of its own, so no bot's process lives to meet a deal in a second variant."""
    planned, run = folder.record.variants[variant].manifest, folder.run(variant)
    if run is None:
        bundles = {
            bot.version: stored_bot(bot, folder.bot_files(bot), folder.path).bundle for bot in planned.bots
        }
        run = RunFolder.create(
            folder.store, folder.run_name(variant), planned, Plan(planned, bundles).copies()
        )
    try:
        return resume_run(run, context, max(planned.games, run.manifest.games))
    except AleaError as error:
        if (own := command_for("resume", run)) not in str(error):
            raise
        raise AleaError(str(error).replace(own, resume_command(folder))) from None
