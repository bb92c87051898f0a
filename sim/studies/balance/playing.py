"""Plays the runs that a report card lacks."""

from collections.abc import Callable

from sim.stats.grading import SKILL
from sim.store import Store
from sim.store.manifest import now
from sim.store.runs import RunFolder, check_new_run_name, free_run_name
from sim.studies.balance.analysis import Balance
from sim.studies.balance.companions import Companions
from sim.studies.balance.plan import BalancePlan
from sim.tournament.plan import Plan
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, start_run, workers_of
from sim.tournament.strong_play import is_played_by

# Stores a plan under about that name. It is also told the games that came before, and those in all.
Play = Callable[[str, Plan, int, int], Results]
_LONGEST_STEM = 56  # with a bot's name, it must still be a run's


def play_balance(plan: BalancePlan, store: Store, name: str, play: Play) -> Balance:
    """The plan's first run is called `name`. With `like`, it plays none that the store has already.

    A name depends on the plan alone, so that a job which is begun again finds its own runs.
    """
    total, played = sum(each.manifest.games for each in plan.runs), list[Results]()

    def finished(wanted: Plan, label: str, known: Results | None = None) -> Results:
        if known and known.is_complete and known.manifest.games >= wanted.manifest.games:
            return known
        before = sum(each.games_played for each in played)
        own_name = name if wanted is plan.runs[0] else f"{name[:_LONGEST_STEM]}.{label[:18]}"
        played.append(play(own_name, wanted, before, total))
        return played[-1]

    asked = finished(plan.asked, "") if plan.asked else None
    like = Results(RunFolder(store, plan.like)) if plan.like else asked
    coach, known = plan.strong.manifest.labels[0], None
    if like:
        known = like if is_played_by(like.manifest, coach) else Companions(like).played_by(coach)
    strong = Balance(finished(plan.strong, coach, known))
    if plan.skill:
        finished(plan.skill, "skill", strong.companions.against_aimless())
    if plan.second and any(effect.topic != SKILL for effect in strong.flaws):
        finished(
            plan.second, plan.second.manifest.labels[0], strong.second.results if strong.second else None
        )
    return Balance(asked or strong.results)


def start_balance(plan: BalancePlan, store: Store, name: str | None, context: PlayContext) -> Balance:
    if name is not None:
        check_new_run_name(store, name)
    manifest = plan.runs[0].manifest
    with workers_of(manifest, context) as workers:

        def play(wanted: str, run: Plan, before: int, total: int) -> Results:
            return start_run(
                run, store, free_run_name(store, wanted), context.on(workers).within(before, total)
            )

        return play_balance(plan, store, name or f"{manifest.game}-{now().astimezone():%Y%m%d-%H%M%S}", play)
