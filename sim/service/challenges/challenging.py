"""Starts a challenge within its author's allowance, and tells anyone how it stands."""

from typing import NamedTuple

from sim.errors import InvalidOptionError, unknown
from sim.games import get_game
from sim.service.access import Viewer
from sim.service.challenges.spec import CHALLENGES, Spec
from sim.service.db import challenges
from sim.service.db.database import reading
from sim.service.db.jobs import Job
from sim.service.jobs import job_queue
from sim.service.jobs.running import is_run_of
from sim.service.launches.plans import bot_choices
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.studies.duel.result import Duel


class Challenge(NamedTuple):
    """It holds no bot's messages, so only its `job` depends on the viewer."""

    job: Job
    spec: Spec
    duel: Duel | None = None  # once it is done
    run: str = ""  # likewise, and while that run is still in the store


def start(store: Store, viewer: Viewer, game: str, players: int, own: str, rival: str) -> int:
    """Between two of `bot_choices`. It gives the job's number; a second click gives the same."""
    viewer.must_be_known("challenge a bot")
    spec = _checked(store, game, players, own, rival)
    viewer.must_own(spec.bots[0].author, f"make a challenge with {own}")
    title = f"Challenge: {get_game(game).title} for {players}, {own} against {rival}"
    return CHALLENGES.enqueue(store, viewer, title, spec)


def _checked(store: Store, game: str, players: int, own: str, rival: str) -> Spec:
    get_game(game).check_players(players)
    choices = bot_choices(store, game)
    for name in (own, rival):
        if name not in choices:
            raise unknown("built-in or current bot", name[:120], choices)
    if own == rival:
        raise InvalidOptionError(f"{own} cannot challenge itself. Choose another rival.")
    return Spec(bots=(choices[own], choices[rival]), players=players)


def by_number(store: Store, viewer: Viewer, number: int) -> Challenge:
    job = job_queue.whole_job(store, challenges.KIND, number)
    seen = Challenge(job_queue.seen_by(viewer, job), Spec.model_validate(job.spec))
    if job.state != "done":
        return seen
    run = job.result["run"] if is_run_of(job, store, job.result["run"]) else ""
    return seen._replace(duel=Duel.model_validate(job.result["duel"]), run=run)


def latest_with(store: Store, viewer: Viewer, bot: BotVersion, players: int, most: int) -> list[Challenge]:
    """Of any of the bot's versions, on either side; newest first."""
    with reading(store) as records:
        numbers = challenges.latest_with(records, bot.game, players, bot.author, bot.name, most)
    return [by_number(store, viewer, number) for number in numbers]
