"""Who may challenge whom, what it may cost, and what its verdict rests on."""

import math
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from sim.errors import AleaError
from sim.reports.duel import verdict
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, NotFoundError, OverLimitError, Viewer
from sim.service.challenges import challenging
from sim.service.challenges.spec import CHALLENGES
from sim.service.db import jobs
from sim.service.db.database import stamp, writing
from sim.service.db.jobs import Priority
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.store.runs import RunFolder, listed_run_names
from sim.tournament.results import Results
from tests.support.bot_files import CAREFUL, LOWEST, now_and_then
from tests.support.launches import play_next
from tests.support.registering import register_unchecked

CHIPS, ANN, BEN = "chip-trick", Viewer("author", "ann"), Viewer("author", "ben")


@pytest.fixture
def settings(tmp_path):
    register_unchecked(tmp_path, "ann", "mine", CAREFUL)
    register_unchecked(tmp_path, "ben", "his", LOWEST)
    return Settings(store=Store(tmp_path), placement_games=150)


def start(settings, rival="random", viewer=ANN, own="ann/mine", game=CHIPS, players=3):
    return challenging.start(settings.store, viewer, game, players, own, rival)


def played(settings, *names, **options):
    number = start(settings, *names, **options)
    play_next(settings)
    return challenging.by_number(settings.store, VISITOR, number)


def results_of(settings, challenge):
    return Results(RunFolder(settings.store, challenge.run))


@pytest.mark.parametrize(
    ("asked", "error", "cause"),
    [
        ({"viewer": VISITOR}, NotAllowedError, "need a valid token"),
        ({"viewer": BEN}, NotAllowedError, "Only its author"),
        ({"own": "careful"}, NotAllowedError, "Only its author"),
        ({"rival": "ann/mine"}, AleaError, "cannot challenge itself"),
        ({"rival": "bots/chip_trick/search.py"}, AleaError, "Unknown built-in or current bot"),
        ({"rival": "expert"}, AleaError, "Unknown built-in or current bot"),
        ({"players": 9}, AleaError, "not 9"),
        ({"game": "chess"}, AleaError, "Unknown game"),
    ],
)
def test_a_challenge_that_may_not_be_is_refused_and_costs_nothing(settings, asked, error, cause):
    with pytest.raises(error, match=cause):
        start(settings, **asked)
    assert jobs.waiting(settings.store) == 0


def test_a_retired_bot_can_be_on_neither_side(settings):
    Registry(settings.store).retire((CHIPS, "ben", "his"))
    for asked in ({"rival": "ben/his"}, {"viewer": BEN, "own": "ben/his"}):
        with pytest.raises(AleaError, match="Unknown built-in or current bot 'ben/his'"):
            start(settings, **asked)


def test_clicks_at_once_start_one_challenge_which_is_charged_to_its_author_and_hides_its_seed(settings):
    with ThreadPoolExecutor(4) as threads:
        (number,) = set(threads.map(lambda _: start(settings), range(4)))
    job = challenging.by_number(settings.store, ORGANISER, number).job
    assert (job.author, job.priority, len(job.seed)) == ("ann", Priority.LAUNCHED, 32)
    assert job.seed not in repr(challenging.by_number(settings.store, ANN, number))
    with pytest.raises(OverLimitError, match="one challenge at a time"):
        start(settings, "ben/his")
    assert start(settings, "ann/mine", BEN, "ben/his") != number
    with pytest.raises(NotFoundError, match="no challenge 99"):
        challenging.by_number(settings.store, ANN, 99)


def test_the_allowance_is_each_authors_own_and_comes_back_after_a_day(settings):
    def change(columns, *values):
        with writing(settings.store) as records:
            records.execute(f"UPDATE jobs SET {columns}", values)

    for _ in range(CHALLENGES.a_day):
        start(settings)
        change("state = 'done'")
    change("created = ? WHERE id = 1", stamp(datetime.now(UTC) - timedelta(hours=21, minutes=30)))
    with pytest.raises(OverLimitError, match="Try again in 3 hours"):
        start(settings)
    assert [CHALLENGES.left_to(settings.store, name) for name in ("ann", "ben")] == [0, CHALLENGES.a_day]
    assert jobs.by_number(settings.store, start(settings, viewer=ORGANISER)).author == ""
    change("created = ? WHERE id = 1", stamp(datetime.now(UTC) - timedelta(hours=24, minutes=1)))
    change("state = 'failed' WHERE id = 2")
    assert CHALLENGES.left_to(settings.store, "ann") == 2


@pytest.mark.parametrize(
    ("own", "rival", "said"), [("careful", "random", "better"), ("random", "careful", "worse")]
)
def test_the_verdict_is_that_of_the_stored_games(settings, own, rival, said):
    challenge = played(settings, rival, ORGANISER, own, players=4)
    duel, games = challenge.duel, results_of(settings, challenge).games().collect()
    wins = dict(games.group_by("bot").agg(pl.col("win").sum()).iter_rows())
    assert (duel.verdict, duel.games, games["game"].n_unique()) == (said, 600, 600)
    assert games.group_by("bot", "seat").len()["len"].n_unique() == 1
    assert duel.elo_low < 400 * math.log10(wins[own] / wins[rival]) < duel.elo_high
    assert str(verdict(duel)).endswith(f"Elo {said} than {rival} (600 games on {duel.deals} deals).")
    assert listed_run_names(settings.store) == []


def test_it_plays_the_versions_that_stood_when_it_was_made_and_keeps_no_message(settings):
    root = settings.store.root
    register_unchecked(root, "ben", "his", now_and_then("raise ValueError('private')", 0.01))
    bots, number = [entry.bot for entry in Registry(settings.store).standing()], start(settings, "ben/his")
    register_unchecked(root, "ben", "his", CAREFUL)
    play_next(settings)
    challenge = challenging.by_number(settings.store, ORGANISER, number)
    results = results_of(settings, challenge)
    assert (list(results.manifest.bots), results.manifest.seed) == (bots, challenge.job.seed)
    assert challenge.duel.b.faults == results.games().collect()["fault"].sum() > 0
    assert "private" not in repr(challenge)
    for bot in bots:
        listed = [challenging.latest_with(settings.store, VISITOR, bot, players, 5) for players in (3, 4)]
        assert [[each.job.id for each in found] for found in listed] == [[number], []]


def test_alone_at_the_table_each_bot_plays_the_house(settings):
    challenge = played(settings, "random", ORGANISER, "tactician", "216", 1)
    games = results_of(settings, challenge).games().collect()
    assert dict(games["bot"].value_counts().iter_rows()) == {"tactician": 300, "random": 300, "house": 600}
    assert challenge.duel.verdict != "worse"


def test_a_slow_built_in_gets_fewer_games_and_is_not_held_to_the_mean_time(settings, monkeypatch):
    monkeypatch.setattr("sim.service.challenges.playing.SECONDS", 0.3)
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0)
    strict = settings.model_copy(update={"mean_time": 1e-12})
    quick, slow = (played(strict, rival, ORGANISER, "careful").duel for rival in ("random", "search"))
    assert (quick.games, slow.games < 300, slow.b.disqualified) == (600, True, False)


def test_a_users_bot_over_the_mean_time_is_disqualified_and_ends_the_challenge(settings, monkeypatch):
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0)
    duel = played(settings.model_copy(update={"mean_time": 1e-12})).duel
    assert (duel.games, verdict(duel).headline) == (6, "Undecided: ann/mine was disqualified")


def test_after_a_restore_a_challenge_never_gets_the_games_of_another_with_its_number(settings):
    with writing(settings.store):
        pass
    backup = settings.store.database.read_bytes()
    lost = played(settings, "random", ORGANISER, "careful")
    settings.store.database.write_bytes(backup)
    new = played(settings, "random", ORGANISER, "ducker")
    assert (new.job.id, results_of(settings, new).names) == (lost.job.id, ["ducker", "random"])
    shutil.copytree(*(settings.store.run_path(each.run) for each in (lost, new)), dirs_exist_ok=True)
    assert challenging.by_number(settings.store, VISITOR, new.job.id) == new._replace(run="")
