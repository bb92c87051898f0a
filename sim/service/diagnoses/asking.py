"""Queues a diagnosis: one that is asked for, or one for each entrant of a final."""

from sim.errors import unknown
from sim.games import get_game
from sim.service.access import Viewer
from sim.service.contests.record import Contest
from sim.service.db import jobs
from sim.service.db.database import Records
from sim.service.db.diagnoses import KIND
from sim.service.db.jobs import Priority
from sim.service.diagnoses.spec import DIAGNOSES, Spec
from sim.service.launches.plans import bot_choices
from sim.store import Store


def has_coach(game: str) -> bool:
    return get_game(game).coach != "random"


def start(store: Store, viewer: Viewer, game: str, players: int, label: str) -> int:
    """Of one of `bot_choices`. It gives the job's number; a second click gives the same."""
    viewer.must_be_known("ask for a diagnosis")
    get_game(game).check_players(players)
    if label not in (choices := bot_choices(store, game)):
        raise unknown("built-in or current bot", label[:120], choices)
    viewer.must_own(choices[label].author, f"ask for a diagnosis of {label}")
    title = f"Diagnosis: {get_game(game).title} for {players}, {label}"
    return DIAGNOSES.enqueue(store, viewer, title, Spec(bot=choices[label], players=players))


def key_of_entry(contest: str, author: str) -> str:
    """Without the final's number, so that a final that is held again adds no second one."""
    return f"{KIND} {contest}/{author}"


def enqueue_for_entrants(records: Records, contest: Contest) -> None:
    """Of the final that has just ended. They are charged to nobody."""
    if not has_coach(contest.game):
        return
    for author, bot in contest.ranked_in(final := len(contest.results)).items():
        spec = Spec(bot=bot, players=contest.players, contest=contest.name, final=final)
        title, key = f"Diagnosis: {bot.label} in {contest.name}", key_of_entry(contest.name, author)
        jobs.enqueue(records, KIND, title, spec.model_dump(mode="json"), Priority.ENTRY_DIAGNOSIS, key=key)
