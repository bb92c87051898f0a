"""Plays each new version against the standing field of each of its game's ladders."""

from typing import Any

from sim.games import get_game
from sim.players.naming import LoadedBot, registered_bot, stored_bot
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Job, Priority
from sim.service.jobs.running import RunningJob
from sim.service.settings import Settings
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registration, Registry
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.tournament.plan import MOST_BOTS, Plan, default_field, plan_for
from sim.tournament.requests import PlayRequest

KIND = "placement"
ANCHOR_PLACEMENTS = 10  # the built-ins play each other for as long as this many placements


def key_of(bot: BotVersion) -> str:
    """One version of one author's bot. Results are filed under this, never under a name."""
    return f"{bot.author}/{bot.name}@{bot.version}"


def job_key(bot: BotVersion, players: int) -> str:
    return f"{KIND} {bot.game} {players} {key_of(bot)}"


def anchors_run(game: str, players: int) -> str:
    return f"{SERVICE_PREFIX}anchors-{game}-{players}"


def run_of(job: Job) -> str:
    return f"{SERVICE_PREFIX}placement-{job.id}"


def placements_of(store: Store, game: str, players: int) -> dict[BotVersion, Job | None]:
    """For each standing version, oldest first."""
    keys = {entry.bot: job_key(entry.bot, players) for entry in Registry(store).standing(game)}
    known = jobs.by_keys(store, keys.values())
    return {bot: known.get(key) for bot, key in keys.items()}


def enqueue_missing(settings: Settings) -> None:
    """From the registry, so it also finds what `alea submit` added there, and what a crash left half done."""
    store = settings.store
    standing = [entry.bot for entry in Registry(store).standing()]
    wanted = {
        job_key(bot, players): (bot, players) for bot in standing for players in get_game(bot.game).players
    }
    known = {key: job for key, job in jobs.by_keys(store, wanted).items() if not _is_void(job, settings)}
    missing = {key: wanted[key] for key in wanted if key not in known}
    # A version that was replaced before its turn is placed only if it comes back.
    outdated = [job.id for job in jobs.never_started(store, KIND) if job.key not in wanted]
    if not (missing or outdated):
        return
    with writing(store) as records:
        jobs.drop_if_queued(records, outdated)
        for key, (bot, players) in missing.items():
            jobs.release_key(records, key)
            game = get_game(bot.game)
            title = f"Place {bot.label}@{bot.short_version}: {game.title} for {players}"
            priority = Priority.PLACEMENT if players == game.default_players else Priority.OTHER_PLACEMENT
            spec = {"bot": bot.model_dump(), "players": players}
            jobs.enqueue(records, KIND, title, spec, priority, key=key)


def _is_void(job: Job, settings: Settings) -> bool:
    """Its run was deleted, or it disqualified the bot under a stricter limit than today's."""
    if job.state != "done":
        return False
    was_stricter = job.result["disqualified"] and job.result["mean_time"] < settings.mean_time
    return was_stricter or not settings.store.has_run(run_of(job))


def placed(store: Store, game: str, players: int) -> dict[BotVersion, Job]:
    """The standing versions whose placement is over, disqualified or not."""
    found = placements_of(store, game, players)
    return {bot: job for bot, job in found.items() if job and job.state == "done"}


def _place(running: RunningJob) -> dict[str, Any]:
    bot, players = BotVersion.model_validate(running.job.spec["bot"]), running.job.spec["players"]
    game, games = get_game(bot.game), ANCHOR_PLACEMENTS * running.settings.placement_games

    def plan_anchors() -> Plan:
        field = sorted(default_field(game), key=lambda each: key_of(each.bot))
        # Built-ins need no secret, and one seed starts every store's ladder from the same ratings.
        request = PlayRequest(game=game.name, games=games, players=players, seed="anchors")
        return plan_for(game, game.options(), field, request)

    # The run keeps copies of the built-ins and the rules, which pins them for this ladder.
    anchors = running.play_run(anchors_run(game.name, players), plan_anchors).folder
    results = running.play_run(run_of(running.job), lambda: _plan(running, bot, anchors))
    (own,) = results.manifest.schedule.seating
    row = results.leaderboard.filter(bot=results.names[own]).row(0, named=True)
    figures = {name: row[name] for name in ("disqualified", "faults", "games", "seconds_a_decision")}
    why = results.why_disqualified(own) if row["disqualified"] else ""
    return {"run": results.name, "why": why, "mean_time": results.manifest.mean_time, **figures}


def _plan(running: RunningJob, bot: BotVersion, anchors: RunFolder) -> Plan:
    store, pinned = running.settings.store, anchors.manifest
    rivals = [
        other
        for other, job in placed(store, bot.game, pinned.players).items()
        if not job.result["disqualified"] and (other.author, other.name) != (bot.author, bot.name)
    ]
    field: list[LoadedBot] = [stored_bot(each, anchors.bot_files(each), anchors.path) for each in pinned.bots]
    newest = rivals[-(MOST_BOTS - len(field) - 1) :]
    field += [registered_bot(Registration(bot=each), store) for each in (*newest, bot)]
    # In the order of their keys, so that the line-ups of all placements sort alike.
    field.sort(key=lambda each: key_of(each.bot))
    field = field if pinned.players > 1 else [each for each in field if each.bot == bot]
    game = get_game(bot.game)
    request = running.request(game.name, running.settings.placement_games, pinned.players)
    options, challenger = game.options.model_validate(pinned.options), [each.bot for each in field].index(bot)
    return plan_for(game, options, field, request, challenger=challenger)


KINDS = {KIND: _place}
