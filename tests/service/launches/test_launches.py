"""What may be launched and by whom, and that a job plays the games of its command."""

import json
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from sim.cli.app import app
from sim.engine.rule_fields import rules_of
from sim.errors import AleaError
from sim.games import game_names, get_game
from sim.players.naming import resolve_one
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, OverLimitError, Viewer
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.jobs import job_queue, work
from sim.service.launches import launching
from sim.service.launches.forecast import in_words, seconds_left
from sim.service.launches.specs import Attachment
from sim.service.launches.timings import timing_of
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.store.runs import RunFolder, run_names
from sim.tournament.results import Results
from tests.support.bot_files import CAREFUL, LOWEST, write_bot
from tests.support.launches import Duel, Sweep, Tournament, Tuning, play_next
from tests.support.service import play_all
from tests.support.waiting import wait_until

CHIPS, PAIR = "chip-trick", ("careful", "random")
DECK = b"name,kind,points,copies\nTwins,pair,5,6\nThrice,triple,6,6\n"
MINE, THEIRS = Attachment.of("../my, deck.csv", DECK), Attachment.of("my, deck.csv", DECK.replace(b"5", b"9"))


@pytest.fixture
def settings(tmp_path):
    return Settings(store=Store(tmp_path / "a store, with a comma"), workers=0, most_games=50_000)


def register(settings, body=CAREFUL):
    """Without a check."""
    found = resolve_one(write_bot(settings.store.root.parent, "mine", body), CHIPS, settings.store)
    bot = found.bot.model_copy(update={"author": "Ann Lee"})
    return Registry(settings.store).add(bot, found.bundle.files)[0].bot


def play(settings, number):
    for bot in Registry(settings.store).standing():  # so that none is placed; a pinned version still plays
        Registry(settings.store).retire(bot.identity)
    play_all(settings)
    return launching.details_of(settings.store, ORGANISER, job_queue.job(settings.store, ORGANISER, number))


def played(settings, spec):
    return play(settings, launching.launch(settings, ORGANISER, spec))


def output_of(command, monkeypatch, folder):
    monkeypatch.chdir(folder)
    words = shlex.split(command)[1:]
    result = CliRunner().invoke(app, [*words, "--json", "--workers", "0"])
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


def results(settings, name):
    return Results(RunFolder.open(settings.store, name))


@pytest.mark.parametrize("viewer", [VISITOR, Viewer("author", "ann")])
def test_only_the_organiser_launches_or_sees_a_seed(settings, viewer):
    spec = Tournament(game=CHIPS, games=30, name="spring")
    number = launching.launch(settings, ORGANISER, spec, "click")
    for act in (launching.preview, launching.launch):
        with pytest.raises(NotAllowedError):
            act(settings, viewer, spec)
    whole = job_queue.job(settings.store, ORGANISER, number)
    for job in (whole, job_queue.job(settings.store, viewer, number)):
        seen = launching.details_of(settings.store, viewer, job)
        assert (seen.stored_as, seen.command, whole.seed in repr(seen)) == ("spring", "", False)


@pytest.mark.parametrize(
    "spec",
    [
        Tournament(game=CHIPS, games=50_001),
        Duel(game=CHIPS, bots=PAIR),
        Sweep(game=CHIPS, games="20k", vary={"limit": (19, 20, 21)}),
        Tuning(games=5001),
    ],
)
def test_a_job_over_the_limit_in_all_is_refused(settings, spec):
    with pytest.raises(OverLimitError, match="50,000 games in all"):
        launching.launch(settings, ORGANISER, spec)
    assert not settings.store.root.exists()


def test_no_field_makes_the_server_read_a_file(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bot, deck, cards = str(write_bot(tmp_path, "mine")), tmp_path / "deck.csv", tmp_path / "help.csv"
    deck.write_bytes(DECK)
    cards.write_text("kind,value,copies\n")
    refusals = [(Tournament, {"bots": (name,)}, "Unknown built-in") for name in (bot, "mine.py", ".", "all")]
    refusals += [
        (Duel, {"bots": ("random", f"{bot}:mine")}, "Unknown built-in"),
        (Tournament, {"bots": (f"random,{bot}",)}, "Unknown built-in"),
        (Tuning, {"rules": {"deck": "deck.csv"}}, "Upload the file"),
        (Tournament, {"rules": {"help_deck": str(cards)}}, "Upload the file"),
        (Tournament, {"rules": {" Deck": str(deck)}}, "Unknown rule"),
        (Sweep, {"vary": {"deck": ("stand-in", str(deck))}}, "Upload the file"),
        (Sweep, {"vary": {"help-deck": ("stand-in", str(cards))}}, "Unknown rule"),
        (Tournament, {"rules": {"target": MINE}}, "takes no file"),
        (Tournament, {"vary": {"deck": ("stand-in", str(deck))}}, "Only a sweep"),
        (Tuning, {"deck": str(deck)}, "Unknown option 'deck'"),
        (Duel, {"bots": ("random", "hasty"), "a": bot}, "Unknown option 'a'"),
        (Tournament, {"name": "../outside"}, "cannot be the name of a run"),
    ]
    for kind, given, cause in refusals:
        with pytest.raises(AleaError, match=cause):
            launching.launch(settings, ORGANISER, kind(game="216", games=20, **given))
    assert not settings.store.root.exists()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (Tournament(game=CHIPS, games="few"), "`games` cannot be"),
        (Tournament(game=CHIPS, games=9, players=9), "not 9"),
        (
            Tournament(game="216", games=9, rules={"deck": Attachment.of("a.csv", DECK[:-8])}),
            "'a.csv' has 2 problems",
        ),
        (Duel(game=CHIPS, games=9, bots=PAIR, precision=0), "precision"),
        (Duel(game=CHIPS, games=9), "two bots"),
        (Sweep(game=CHIPS, games=9, vary={"limit": (21, "many")}), "limit cannot be"),
        (Sweep(game=CHIPS, games=9, vary={"limit": (21, 22)}, name="service"), "reserved for the service"),
        (Tuning(games=9, locks=("no such card",)), "Unknown card"),
    ],
)
def test_what_would_fail_in_its_turn_is_refused_at_once(settings, spec, cause):
    for act in (launching.preview, launching.launch):
        with pytest.raises(AleaError, match=cause):
            act(settings, ORGANISER, spec)
    assert not settings.store.root.exists()


def test_one_request_starts_one_job_whose_names_are_kept_for_it(settings):
    spec = Sweep(game=CHIPS, games=30, vary={"limit": (21, 19)}, name="limits")
    with ThreadPoolExecutor(4) as threads:
        numbers = set(threads.map(lambda _: launching.launch(settings, ORGANISER, spec, "click"), range(5)))
    assert (numbers, jobs.waiting(settings.store)) == ({1}, 1)
    for other in (spec, *(Tournament(game=CHIPS, games=30, name=name) for name in ("limits", "limits.1"))):
        with pytest.raises(AleaError, match="Choose another"):
            launching.launch(settings, ORGANISER, other, "another click")


def test_a_second_click_waits_for_the_first_that_has_taken_the_name(settings, monkeypatch):
    def click():
        return launching.launch(settings, ORGANISER, Tournament(game=CHIPS, games=3, name="spring"), "click")

    def enqueue_during_a_second_click(*job, **how):
        second.append(threads.submit(click))
        wait_until(lambda: second[0].done() or len(locks) == 2)
        return enqueue(*job, **how)

    second, locks, enqueue, writing = [], [], launching.jobs.enqueue, launching.writing
    monkeypatch.setattr(launching.jobs, "enqueue", enqueue_during_a_second_click)
    monkeypatch.setattr(launching, "writing", lambda store: locks.append(store) or writing(store))
    with ThreadPoolExecutor(1) as threads:
        assert (click(), second[0].result()) == (1, 1)


def test_a_tournament_plays_the_versions_that_stood_at_its_launch(settings, monkeypatch, tmp_path):
    first = register(settings)
    spec = Tournament(
        game=CHIPS, bots=("Ann Lee/mine", "random"), games=60, rules={"limit": 19}, name="spring"
    )
    number = launching.launch(settings, ORGANISER, spec)
    register(settings, LOWEST)
    lifted = launching.preview(
        settings, ORGANISER, spec.model_copy(update={"lifts_mean_time": True, "name": None})
    )
    shutil.rmtree(settings.store.root / "runs" / "spring")  # even so
    job, name, command = play(settings, number)
    run = results(settings, name)
    assert (job.state, run.manifest.bots[0], run.manifest.mean_time) == ("done", first, settings.mean_time)
    assert ("--mean-time 0.001" in command, "--mean-time" in lifted.command) == (True, False)
    assert output_of(command, monkeypatch, tmp_path)["digest"] == run.summary.digest_text


def cancel_at(monkeypatch, games):
    note = jobs.note_progress

    def note_and_cancel(store, job, done, total, *more):
        if done >= games and not seen:
            seen.append(done)
            job_queue.cancel(store, ORGANISER, job.id)
        return note(store, job, done, total, *more)

    seen = []
    monkeypatch.setattr("sim.service.jobs.runner._PROGRESS_SECONDS", 0)
    monkeypatch.setattr(jobs, "note_progress", note_and_cancel)


def cancelled_and_resumed(settings, monkeypatch, spec, games):
    cancel_at(monkeypatch, games)
    stopped = played(settings, spec).job
    assert (stopped.state, games <= stopped.done < stopped.total) == ("cancelled", True)
    kept = {path: path.stat().st_mtime_ns for path in settings.store.root.glob("runs/*/shards/*")}
    job_queue.resume(settings.store, ORGANISER, stopped.id)
    watched = play(settings, stopped.id)
    assert (watched.job.state, watched.job.seed) == ("done", stopped.seed)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    assert bool(kept) == (spec.kind in ("tournament", "sweep"))
    return watched


def test_a_resumed_tournament_has_the_games_of_its_command(settings, monkeypatch, tmp_path):
    _, name, command = cancelled_and_resumed(settings, monkeypatch, Tournament(game=CHIPS, games=900), 1)
    assert output_of(command, monkeypatch, tmp_path)["digest"] == results(settings, name).summary.digest_text


def test_a_resumed_sweep_of_decks_has_the_games_of_its_command(settings, monkeypatch, tmp_path):
    spec = Sweep(game="216", bots=("hasty",), games=200, vary={"deck": ("stand-in", MINE, THEIRS)})
    _, name, command = cancelled_and_resumed(settings, monkeypatch, spec, 201)
    digests = [results(settings, f"{name}.{variant}").summary.digest_text for variant in range(3)]
    assert len(set(digests)) == 3
    assert [each["digest"] for each in output_of(command, monkeypatch, tmp_path)["variants"]] == digests


def test_a_resumed_duel_ends_as_its_command_does(settings, monkeypatch, tmp_path):
    spec = Duel(game=CHIPS, bots=PAIR, games="50k", precision=15, seed="1")
    job, _, command = cancelled_and_resumed(settings, monkeypatch, spec, 1)
    assert (job.result["verdict"], job.total) == ("better", job.result["games"])
    assert output_of(command, monkeypatch, tmp_path) == job.result


def test_a_resumed_tuning_gives_the_deck_of_its_command(settings, monkeypatch, tmp_path):
    spec = Tuning(
        bots=("hasty",),
        games=40,
        rules={"deck": MINE, "target": 40},
        points="2-30",
        locks=("row 2",),
        seed="1",
    )
    job, _, command = cancelled_and_resumed(settings, monkeypatch, spec, 41)
    printed = output_of(command, monkeypatch, tmp_path)
    assert printed == {"file": "tuned.csv"} | {name: job.result[name] for name in printed.keys() - {"file"}}
    tuned = get_game("216").options.parse({"deck": "tuned.csv"}).deck
    assert tuned.model_dump(mode="json")["objectives"] == job.result["deck"]["objectives"]
    assert run_names(settings.store) == []
    assert launching.preview(settings, ORGANISER, spec).forecast.seconds  # it was timed all the same


def test_a_job_whose_deck_or_run_was_replaced_fails_and_says_so(settings):
    launching.launch(settings, ORGANISER, Tuning(bots=("hasty",), games=20, rules={"deck": MINE}))
    next(settings.store.root.glob("service/decks/*/*")).write_bytes(THEIRS.content)
    for name in ("one", "other"):
        launching.launch(settings, ORGANISER, Tournament(game=CHIPS, games=3, name=name))
    shutil.copytree(
        settings.store.root / "runs" / "other", settings.store.root / "runs" / "one", dirs_exist_ok=True
    )
    assert "changed or deleted" in play(settings, 1).job.message
    assert "no longer what this job planned" in play(settings, 2).job.message


@pytest.mark.parametrize(
    "spec", [Tournament(game=CHIPS), Sweep(game=CHIPS, vary={"limit": (21, 19)})], ids=lambda spec: spec.kind
)
def test_after_a_restore_a_job_never_adopts_anothers_games_even_with_its_name_and_seed(settings, spec):
    def launch(bot):
        asked = spec.model_copy(update={"bots": (bot,), "games": 3, "name": "spring", "seed": "1"})
        return launching.launch(settings, ORGANISER, asked)

    def remove_its_folders():
        for folder in settings.store.root.glob("*/spring*"):
            shutil.rmtree(folder)

    def stored_as(job):
        return launching.details_of(settings.store, VISITOR, job).stored_as

    launch("careful")
    backup = settings.store.database.read_bytes()
    play_next(settings)
    remove_its_folders()
    launch("random")
    play_next(settings)
    settings.store.database.write_bytes(backup)
    job = play_next(settings)
    assert (job.state, "no longer what this job planned" in job.message, stored_as(job)) == (
        "failed",
        True,
        None,
    )
    remove_its_folders()
    job_queue.resume(settings.store, ORGANISER, job.id)
    job = play_next(settings)
    assert (job.state, stored_as(job)) == ("done", "spring")


def test_after_a_restore_a_duel_does_not_go_on_from_another_with_its_number_and_seed(settings):
    with writing(settings.store):
        pass
    backup = settings.store.database.read_bytes()
    for bots in (PAIR, ("ducker", "random")):
        settings.store.database.write_bytes(backup)
        launching.launch(settings, ORGANISER, Duel(game=CHIPS, bots=bots, games=60, seed="1"))
        job = play_next(settings)
        assert (job.id, job.result["a"]["name"]) == (1, bots[0])


@pytest.mark.parametrize(
    ("spec", "games"),
    [
        (Duel(game=CHIPS, bots=PAIR, games="50k", precision=5, seed="1"), 1),
        (Tuning(bots=("hasty",), games=40, rules={"deck": MINE, "target": 40}, seed="1"), 100),
    ],
    ids=["duel", "tuning"],
)
def test_a_long_job_makes_way_for_a_placement_and_goes_on_where_it_was(settings, monkeypatch, spec, games):
    def note_and_place(store, job, done, total, *more):
        if job.id == number:
            progress.append(done)
            if done > games:
                with writing(store) as records:
                    jobs.enqueue(records, "placing", "A newcomer", {}, jobs.Priority.PLACEMENT, key="once")
        return note(store, job, done, total, *more)

    launching.launch(settings, ORGANISER, spec)
    undisturbed, number = play_next(settings), launching.launch(settings, ORGANISER, spec)
    note, progress = jobs.note_progress, []
    monkeypatch.setitem(work.KINDS, "placing", lambda running: {})
    monkeypatch.setattr("sim.service.jobs.runner._PROGRESS_SECONDS", 0)
    monkeypatch.setattr(jobs, "note_progress", note_and_place)
    paused, placement = play_next(settings), play_next(settings)
    assert (paused.state, paused.done < undisturbed.total, placement.kind) == ("queued", True, "placing")
    progress.clear()
    resumed = play_next(settings)
    assert progress[0] > games / 2
    assert resumed.result | {"timing": None} == undisturbed.result | {"timing": None}


def test_the_move_time_of_a_launch_reaches_its_run_and_its_command(settings):
    _, name, command = played(settings, Tournament(game=CHIPS, games=3, move_time=2.5))
    assert (results(settings, name).manifest.move_time, "--move-time 2.5" in command) == (2.5, True)


def test_the_mean_time_holds_in_a_duel(settings, monkeypatch):
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0)
    register(settings)
    strict = settings.model_copy(update={"mean_time": 1e-12})
    result = played(strict, Duel(game=CHIPS, bots=("Ann Lee/mine", "random"), games=6)).job.result
    assert (result["a"]["disqualified"], result["b"]["disqualified"]) == (True, False)


def test_the_forecast_rests_on_runs_or_says_that_it_cannot_know(settings, monkeypatch):
    def forecast(bots=PAIR, games=3000, **given):
        return launching.preview(
            settings, ORGANISER, Tournament(game=CHIPS, bots=bots, games=games, **given)
        )[1]

    assert (forecast().seconds, "No run of 12 Chip Trick" in forecast().basis) == (None, True)
    played(settings, Tournament(game=CHIPS, bots=PAIR, games=3000))

    def as_if_it_took_two_seconds(*run):
        timing = timing_of(*run)
        return timing.model_copy(update={"seconds": 2.0, "thinking": dict.fromkeys(timing.thinking, 0.25)})

    monkeypatch.setattr("sim.service.launches.timings.timing_of", as_if_it_took_two_seconds)
    assert 0 < forecast().seconds.low < 2 < forecast().seconds.high
    assert "for 1 worker. It comes from the speed of 3,000 games in 1 earlier run." in forecast().basis
    one, two, ten = (forecast(games=3000 * times).seconds.low for times in (1, 2, 10))
    assert ten - one == pytest.approx(9 * (two - one)) != 0
    longer = forecast(rules={"tiles_to_win": 9})
    assert (longer.seconds.high > forecast().seconds.high, "other rules" in longer.basis) == (True, True)
    unknown = forecast(("random", "ducker"))
    assert (unknown.seconds, "no timing of ducker." in unknown.basis) == (None, True)


def test_a_duels_forecast_is_shorter_once_a_run_has_shown_the_bots_far_apart(settings):
    def forecast(**given):
        spec = Duel(game=CHIPS, bots=("planner", "careful"), **given)
        return launching.preview(settings.model_copy(update={"most_games": 10**6}), ORGANISER, spec).forecast

    for bot in ("planner", "careful"):
        played(settings, Tournament(game=CHIPS, bots=(bot, "random"), games=600, seed="1"))
    strangers = forecast()
    assert (strangers.is_upper_bound, "for two close bots" in strangers.basis) == (True, True)
    played(settings, Tournament(game=CHIPS, bots=("careful", "random", "planner"), games=6000, seed="1"))
    assert (forecast().is_upper_bound, "for two close bots" in forecast().basis) == (False, False)
    assert forecast(rules={"limit": 24}).is_upper_bound
    usual, half, quarter = (forecast(precision=each).seconds.low for each in (10, 5, 2.5))
    assert quarter - half == pytest.approx(4 * (half - usual), rel=0.01) != 0


def test_time_left_goes_by_the_pace_that_was_seen():
    assert (seconds_left([(5, 100)], 900), seconds_left([(5, 100), (6, 110), (9, 300)], 900)) == (None, 12)
    assert [in_words(each) for each in (0.2, 117, 150, 7300, 1e7)] == [
        "1 s",
        "120 s",
        "2 min",
        "2 h",
        "120 days",
    ]


@pytest.mark.parametrize("name", game_names())
def test_a_form_offers_every_rule_within_its_bounds(name):
    game = get_game(name)
    rules = rules_of(game)
    assert game.options.parse({name: rule.default for name, rule in rules.items()}) == game.options()
    assert rules.keys() == game.options.rule_fields().keys()
    for rule in (each for each in rules.values() if each.takes == "number"):
        for beyond in (rule.least - 1, rule.most + 1):
            with pytest.raises(AleaError, match=rule.name):
                game.options.parse({rule.name: beyond})
