"""Starts and resumes runs."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from sim.engine.jit import code_cache
from sim.errors import AleaError, InvalidOptionError, Option, with_advice
from sim.players.bundle import Bundle
from sim.players.confine import confinement_gap
from sim.players.loaded import stored_bot
from sim.store import Store
from sim.store.locks import TakenError
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder, StoredFolder, check_new_run_name
from sim.tournament.commands import command_for
from sim.tournament.plan import Plan, bot_functions_of, has_users_bots, plan_run, playable
from sim.tournament.requests import RunRequest
from sim.tournament.results import Results
from sim.tournament.schedule import schedule_of
from sim.tournament.stored_shards import StoredShards, read_stored_shards
from sim.workers.opening import Workers, open_workers


class RunInterrupted(KeyboardInterrupt):
    """Its message says how to go on."""


@dataclass(frozen=True)
class PlayContext:
    """Where and how a run is played. Nothing here changes a game."""

    workers: int | Workers | None = None  # how many to start, or some that are running
    address: str | None = None
    shard_games: int | None = None
    on_progress: Callable[[int, int], None] = lambda played, total: None  # in games; it may raise to stop
    on_note: Callable[[str], None] = lambda note: None

    def on(self, workers: Workers) -> "PlayContext":
        return replace(self, workers=workers)

    def within(self, others: int, total: int) -> "PlayContext":
        """For a part of a larger job: its games are reported on top of the `others`, out of `total`."""
        return replace(self, on_progress=lambda games, _: self.on_progress(others + games, total))


def play_run(request: RunRequest, store: Store, context: PlayContext) -> Results:
    if request.name is not None:
        check_new_run_name(store, request.name)  # before any bot is loaded
    return start_run(plan_run(request, store), store, request.name, context)


def start_run(plan: Plan, store: Store, name: str | None, context: PlayContext) -> Results:
    folder = RunFolder.create(store, name, plan.manifest, plan.copies())
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(folder.writing())
            with saying_how_to_resume(folder, errors=False):
                workers = stack.enter_context(workers_of(plan.manifest, context))
        except AleaError as error:
            if not isinstance(error, TakenError):
                folder.remove()  # nothing was played, and its name stays free
            raise
        with saying_how_to_resume(folder, errors=True):
            _play(folder, read_stored_shards(folder), plan.bundles, workers, context)
    return Results(folder)


def resume_run(
    folder: RunFolder, context: PlayContext, games: int | None = None, part_of: StoredFolder | None = None
) -> Results:
    """Play what is missing or damaged. `games` extends the run to that many in all."""
    whole = part_of or folder
    with folder.writing():
        manifest = extended(folder.manifest, games, folder.name)
        stored_shards = read_stored_shards(folder, thorough=True)
        for shard in stored_shards.damaged:
            context.on_note(f"Shard {shard} is damaged or missing, so its games will be played again.")
        if not stored_shards.gaps(manifest.deals):
            _tidy(folder, stored_shards)
            return Results(folder)
        playable(manifest)
        bundles = _bundles_of(folder)
        with contextlib.ExitStack() as stack:
            with saying_how_to_resume(whole, errors=False):
                workers = stack.enter_context(workers_of(manifest, context))
            if manifest != folder.manifest:
                folder.replace_manifest(manifest)
            _tidy(folder, stored_shards)
            with saying_how_to_resume(whole, errors=True):
                _play(folder, stored_shards, bundles, workers, context)
    return Results(folder)


def _bundles_of(folder: RunFolder) -> dict[str, Bundle]:
    """The run's own copies of the bots that play in processes of their own."""
    pairs = zip(folder.manifest.bots, bot_functions_of(folder.manifest), strict=True)
    return {
        bot.version: stored_bot(bot, folder.bot_files(bot), folder.path).bundle
        for bot, bot_function in pairs
        if not bot_function.builtin
    }


def extended(manifest: Manifest, games: int | None, name: str) -> Manifest:
    if games is None:
        return manifest
    schedule = schedule_of(manifest)
    deals = schedule.deals_for(games)
    if deals < manifest.deals:
        planned = f"{name!r} was planned with {manifest.games:,} games, and cannot be made shorter."
        raise InvalidOptionError(f"{planned} Give ", Option("games"), " a new, larger total.")
    return manifest.model_copy(update={"deals": deals, "games": schedule.first_game(deals)})


def _tidy(folder: RunFolder, stored_shards: StoredShards) -> None:
    from sim.tournament.play.storing import RunWriter

    if not stored_shards.is_saved:
        RunWriter(folder, stored_shards).save()
        for shard in stored_shards.damaged:
            folder.remove_shard(shard)


def workers_of(manifest: Manifest, context: PlayContext) -> contextlib.AbstractContextManager[Workers]:
    def prepare() -> None:
        precompile(manifest)
        if warning := code_cache.take_warning():
            context.on_note(warning)

    def warn_of_node(warning: str) -> None:
        if has_users_bots(manifest):
            context.on_note(warning)

    if context.workers is None or isinstance(context.workers, int):
        return open_workers(context.workers, context.address, prepare, warn_of_node)
    prepare()
    return contextlib.nullcontext(context.workers)


def precompile(manifest: Manifest) -> None:
    """Once here, so that the workers find the code ready rather than each making it."""
    from sim.stats.counting import kernels
    from sim.tournament.play.arena import Arena

    with Arena(manifest, dict[str, Bundle]().__getitem__) as arena:
        arena.prepare()
    kernels()


def _play(
    folder: RunFolder,
    stored_shards: StoredShards,
    bundles: Mapping[str, Bundle],
    workers: Workers,
    context: PlayContext,
) -> None:
    from sim.tournament.play.storing import RunWriter

    if has_users_bots(folder.manifest) and (gap := confinement_gap()):
        context.on_note(gap)
    RunWriter(folder, stored_shards).play(workers, bundles, context.on_progress, context.shard_games)


@contextlib.contextmanager
def saying_how_to_resume(folder: StoredFolder, *, errors: bool) -> Iterator[None]:
    way_on = f"Go on with: {command_for('resume', folder)}"
    try:
        yield
    except KeyboardInterrupt:
        raise RunInterrupted(f"Stopped. The finished games are kept. {way_on}") from None
    except AleaError as error:
        raise (with_advice(error, way_on) if errors else error) from None
