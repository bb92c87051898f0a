"""Plays a contest's final: the entries against each other, then each against the same built-ins."""

import functools
from typing import Any

from sim.errors import AleaError
from sim.games import get_game
from sim.players.loaded import LoadedBot, registered_bot, stored_bot
from sim.reports import run
from sim.service.contests.likeness import compared
from sim.service.contests.moves import moves_of
from sim.service.contests.record import Contest, Outcome, Score, load, save
from sim.service.contests.results import add_result, load_fixed
from sim.service.db.database import writing
from sim.service.diagnoses.asking import enqueue_for_entrants
from sim.service.jobs.running import RunningJob
from sim.store.manifest import BotVersion, ScheduleSpec
from sim.store.registry import Registration
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.tournament.plan import Plan, default_field, plan_for
from sim.tournament.results import Results
from sim.tournament.schedule import make_schedule

KIND = "final"
_RATED = ("rank_low", "rank_high", "elo", "elo_low", "elo_high", "games", "faults", "disqualified")
_SHARE = ("win_share", "win_share_low", "win_share_high")


def _play(running: RunningJob) -> dict[str, Any]:
    store = running.settings.store
    contest = load_fixed(store, running.job.spec["contest"])
    # The service may have crashed after fixing the result, and before it noted that the job was done.
    if not (result := next((each for each in contest.results if each.job == running.job.id), None)):
        _check_is_latest(running, contest)
        entries = contest.entries or {}
        bots = {author: entry.bot for author, entry in entries.items() if author not in contest.without}
        outcome = _play_games(running, contest, bots)
        comparison = compared(*moves_of(running, contest, bots))
        with writing(store) as records:
            _check_is_latest(running, contest := load(records, contest.name))
            add_result(records, contest, outcome, comparison)
            save(records, contest)
            enqueue_for_entrants(records, contest)
        result = contest.results[-1]
    return {"contest": contest.name, "run": result.run}


def _check_is_latest(running: RunningJob, contest: Contest) -> None:
    if contest.job != running.job.id:
        raise AleaError(f"This final of {contest.name} was replaced by job {contest.job}. Use that one.")


def _play_games(running: RunningJob, contest: Contest, bots: dict[str, BotVersion]) -> Outcome:
    name = f"{SERVICE_PREFIX}final-{running.job.id}"
    each = -(-contest.games // contest.players) * contest.players
    outcome, done = _rank(running, contest, name, bots, each * len(bots))
    total = done + each * len(bots)

    first: RunFolder | None = None
    for number, (author, bot) in enumerate(bots.items(), 1):
        if not outcome.scores[author].disqualified:
            plan = functools.partial(_plan_against_built_ins, running, contest, bot, first)
            results = running.play_run(running.name_for_run(f"{name}-entry-{number}"), plan, done, total)
            outcome.scores[author] = _with_share(outcome.scores[author], results)
            outcome.built_ins, first = list(results.manifest.labels[1:]), first or results.folder
        done += each
    return outcome


def _rank(
    running: RunningJob, contest: Contest, name: str, bots: dict[str, BotVersion], games_after: int
) -> tuple[Outcome, int]:
    """Also gives the games that this took. Once an entry is disqualified, the others begin again without it.

    Dropping its tables would do in a large field, but in a small one it sits at most tables, or at all.
    """
    field, out, done = dict(bots), dict[str, Score](), 0
    while len(field) > 1:
        games = games_of_final(len(field), contest.players, contest.games, running.job.seed)
        plan = functools.partial(_plan, running, contest, [], list(field.values()), games)
        own = running.name_for_run(f"{name}-without-{len(out)}" if out else name)
        outcome = _outcome_of(running.play_run(own, plan, done, done + games + games_after), list(field))
        done += games
        if not (thrown_out := [author for author in field if outcome.scores[author].disqualified]):
            return outcome.model_copy(update={"scores": outcome.scores | out}), done
        for author in thrown_out:
            out[author] = outcome.scores[author].model_copy(update={"disqualified_in": own})
            del field[author]
    verdict = "Every entry was disqualified."
    for bot in field.values():
        only = "the only entry that was not disqualified" if out else "the only entry"
        verdict = f"{bot.label} was {only}, so it was measured only against the built-in bots."
    scores = {author: Score(rank_low=1, rank_high=1) for author in field}
    return Outcome(scores=scores | out, verdict=verdict), done


def games_of_final(entries: int, players: int, games_an_entry: int, seed: str) -> int:
    """A large field plays in rounds. Ending with a whole one gives all entries equally many games."""
    if entries < 2:
        return 0
    schedule = make_schedule(ScheduleSpec(kind="mixed"), entries, players, seed)
    deals = max(entries, schedule.deals_for(-(-entries * games_an_entry // players)))
    return schedule.first_game(schedule.whole_rounds(deals))


def _plan(
    running: RunningJob, contest: Contest, built_ins: list[LoadedBot], bots: list[BotVersion], games: int
) -> Plan:
    """All on the job's seed, which stays hidden until the job ends. Each run starts processes of its own."""
    game = get_game(contest.game)
    entries = [registered_bot(Registration(bot=bot), running.settings.store) for bot in bots]
    options, challenger = game.options.model_validate(contest.options), 0 if len(entries) == 1 else None
    request = running.request(game.name, games, contest.players)
    plan = plan_for(game, options, [*entries, *built_ins], request, challenger=challenger, mixed=True)
    labels = (*(bot.label for bot in bots), *(each.bot.name for each in built_ins))
    return plan.with_changes(labels=labels)


def _plan_against_built_ins(
    running: RunningJob, contest: Contest, bot: BotVersion, first: RunFolder | None
) -> Plan:
    """The first such run's copies pin the built-ins, should Alea be upgraded in between."""
    if first:
        built_ins = [stored_bot(each, first.bot_files(each), first.path) for each in first.manifest.bots[1:]]
    else:
        built_ins = default_field(get_game(contest.game)) if contest.players > 1 else []
    return _plan(running, contest, built_ins, [bot], contest.games)


def _outcome_of(results: Results, authors: list[str]) -> Outcome:
    author_of, scores = dict(zip(results.manifest.labels, authors, strict=True)), {}
    for row in results.leaderboard.to_dicts():
        if row["bot"] in author_of:  # the house is not
            note = row["flag"] or ""
            if row["disqualified"]:
                note = results.why_disqualified(results.names.index(row["bot"]))
            scores[author_of[row["bot"]]] = Score(**{name: row[name] for name in _RATED}, note=note)
    return Outcome(scores=scores, verdict=str(run.verdict(results)), run=results.name)


def _with_share(score: Score, results: Results) -> Score:
    """A disqualified bot forfeits the rest unasked, so its share would say nothing."""
    row = results.leaderboard.filter(bot=results.names[0]).row(0, named=True)
    update = {"built_in_games": row["games"], "built_in_faults": row["faults"], "built_in_run": results.name}
    if not row["disqualified"]:
        return score.model_copy(update=update | {name: row[name] for name in _SHARE})
    why = f"disqualified in its games against the built-in bots: {results.why_disqualified(0)}"
    return score.model_copy(update=update | {"note": "; ".join(filter(None, (score.note, why)))})


KINDS = {KIND: _play}
