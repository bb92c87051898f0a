"""Who may ask for a diagnosis, whom its bot meets, and who sees what of it."""

import shutil

import pytest

from sim.errors import AleaError
from sim.replay.replayer import Replayer
from sim.reports import trials
from sim.service import visibility
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, NotFoundError, OverLimitError, Viewer
from sim.service.challenges import challenging
from sim.service.challenges.spec import CHALLENGES
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Priority
from sim.service.db.ladders import Board, Rung, write_board
from sim.service.diagnoses import asking, playing, reading, rivals
from sim.service.diagnoses.spec import DIAGNOSES, Spec
from sim.service.jobs import job_queue, runner
from sim.service.launches import launching
from sim.service.launches.plans import bot_choices
from sim.service.settings import Settings
from sim.service.upkeep import backup, runs
from sim.store import Store
from sim.store.runs import RunFolder, listed_run_names
from sim.tournament.results import Results
from sim.tournament.trials.playing import Trials
from tests.support.bot_files import LOWEST
from tests.support.launches import play_next
from tests.support.registering import register_unchecked

GAME, ANN, BEN = "216", Viewer("author", "ann"), Viewer("author", "ben")
SEED = "a seed that hides nothing"


def faulty(author):
    return f"if rng.random() < 0.001:\n    raise ValueError('of {author}')\n{LOWEST}"


def settings_with(root, placement_games=80, **bodies):
    """Each author's bot is called `mine`."""
    for author, body in bodies.items():
        register_unchecked(root, author, "mine", body, "import os", game=GAME)
    return Settings(store=Store(root), placement_games=placement_games)


def rate(settings, ratings):
    """By label, a rating or all of a rung's figures."""
    bots = bot_choices(settings.store, GAME)
    rungs = [
        Rung(bot=bots[label], label=label, **(own if isinstance(own, dict) else {"elo": own}))
        for label, own in ratings.items()
    ]
    write_board(settings.store, GAME, 3, "", Board(rungs=rungs))


def start(settings, viewer=ANN, label="ann/mine", game=GAME, players=3):
    return asking.start(settings.store, viewer, game, players, label)


def change(settings, columns, *values):
    with writing(settings.store) as records:
        records.execute(f"UPDATE jobs SET {columns}", values)


@pytest.fixture
def settings(tmp_path):
    return settings_with(tmp_path, ann=LOWEST)


@pytest.mark.parametrize(
    ("asked", "error", "cause"),
    [
        ({"viewer": VISITOR}, NotAllowedError, "need a valid token"),
        ({"viewer": BEN}, NotAllowedError, "Only its author"),
        ({"label": "hasty"}, NotAllowedError, "Only its author"),
        ({"label": "bots/dice216/expert.py"}, AleaError, "Unknown built-in or current bot"),
        ({"players": 9}, AleaError, "not 9"),
    ],
)
def test_a_diagnosis_that_may_not_be_is_refused_and_costs_nothing(settings, asked, error, cause):
    with pytest.raises(error, match=cause):
        start(settings, **asked)
    assert jobs.waiting(settings.store) == 0


def test_an_author_has_one_at_a_time_and_an_allowance_apart_from_that_of_challenges(settings):
    store, number = settings.store, start(settings)
    job = jobs.by_number(store, number)
    assert (start(settings), job.author, job.priority) == (number, "ann", Priority.LAUNCHED)
    with pytest.raises(OverLimitError, match="one diagnosis at a time"):
        start(settings, players=4)
    with pytest.raises(NotFoundError, match="no diagnosis 2"):
        reading.by_number(store, ANN, challenging.start(store, ANN, GAME, 3, "ann/mine", "random"))
    for _ in range(DIAGNOSES.a_day - 1):
        change(settings, "state = 'cancelled'")
        start(settings)
    change(settings, "state = 'cancelled'")
    with pytest.raises(OverLimitError, match=r"your 10 diagnoses .* `alea diagnose`"):
        start(settings)
    assert CHALLENGES.left_to(store, "ann") == CHALLENGES.a_day - 1
    assert jobs.by_number(store, start(settings, ORGANISER)).author == ""


def test_the_rivals_are_the_nearest_on_the_ladder_that_are_quick_and_sound(tmp_path):
    authors = ("ann", "out", "slow", "faulty", "damaged", "near", "far")
    settings = settings_with(tmp_path, 6000, **{name: f"{LOWEST}  # {name}" for name in authors})
    bots = bot_choices(settings.store, GAME)
    spec = Spec(bot=bots["ann/mine"], players=3)
    assert rivals.on_ladder(spec, settings) == []
    shutil.rmtree(settings.store.bots / bots["damaged/mine"].version)
    unfit = {
        "out/mine": None,
        "slow/mine": {"elo": 1700, "seconds_a_decision": 0.0005},
        "faulty/mine": {"elo": 1700, "faults": 600},
        "damaged/mine": 1700,
        "expert": 1700,
    }
    fit = {"near/mine": 1690, "tactician": 1720, "nudger": 1600, "far/mine": 1900, "random": 1200}
    rate(settings, {"ann/mine": 1700} | unfit | dict(reversed(fit.items())))
    assert [bot.label for bot in rivals.on_ladder(spec, settings)] == list(fit)[:4]


@pytest.fixture(scope="module")
def diagnosed(tmp_path_factory):
    """Ann's bot has faults, as has Ben's. Cat's is disqualified. A placement comes before the last trial."""
    settings = settings_with(
        tmp_path_factory.mktemp("store"),
        ann=faulty("ann"),
        ben=faulty("ben"),
        cat="print('of cat', flush=True)\nos._exit(1)",
    )
    rate(settings, {"ann/mine": 1500, "ben/mine": 1500, "cat/mine": 1500})
    start(settings)
    change(settings, "seed = ?", SEED)
    compare, known = Trials.compare, []

    def compare_with_a_placement_waiting(self, *arguments):
        known.append(len(self.ledger.trials))
        if known == [0, 1]:
            with writing(settings.store) as records:
                jobs.enqueue(records, "placement", "", {}, Priority.PLACEMENT)
        return compare(self, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Trials, "compare", compare_with_a_placement_waiting)
        patch.setattr(playing, "SECONDS", 1e9)  # so that a busy machine plays the same games
        patch.setattr(runner, "_PROGRESS_SECONDS", 0)
        paused = play_next(settings)
        jobs.finish(settings.store, jobs.take_next(settings.store), {})
        play_next(settings)
    return settings, paused, known


@pytest.fixture
def copied(diagnosed, tmp_path):
    return diagnosed[0].model_copy(
        update={"store": Store(shutil.copytree(diagnosed[0].store.root, tmp_path / "s"))}
    )


@pytest.mark.slow
def test_it_makes_way_for_a_placement_and_goes_on_without_a_rival_that_is_disqualified(diagnosed):
    settings, paused, known = diagnosed
    assert (paused.state, paused.done > 0) == ("queued", True)
    assert known[:3] == [0, 1, 2]  # the trials that it knew of, when it began the first one again
    outcome = reading.by_number(settings.store, ANN, paused.id).outcome
    setting = outcome.diagnosis.setting
    assert (setting.manifest.labels, outcome.left_out) == (("ann/mine", "ben/mine"), ["cat/mine"])
    assert 1900 < setting.games <= 25 * settings.placement_games
    assert outcome.diagnosis.weaknesses[0].gain.is_above(0)


@pytest.mark.slow
def test_an_example_is_that_step_of_the_stored_game_and_the_store_stays_sound(diagnosed, tmp_path):
    store = diagnosed[0].store
    diagnosis = reading.by_number(store, ANN, 1).outcome.diagnosis
    example = diagnosis.weaknesses[0].examples[0]
    with Replayer(RunFolder(store, diagnosis.run)) as replayer:
        step = replayer.replay(example.game).steps[example.number - 1]
    assert (step.seat, step.move, step.number) == (example.seat, example.move, example.number)
    assert step.before.row() == diagnosis.positions(example)[-1].row()
    assert (listed_run_names(store), list(runs.runs(store))) == ([], [])
    assert backup.back_up(store, tmp_path / "copy.zip").runs == 1


@pytest.mark.slow
def test_its_author_sees_no_rivals_messages_and_nobody_else_sees_anything(diagnosed):
    store = diagnosed[0].store
    own, whole = (reading.by_number(store, viewer, 1) for viewer in (ANN, ORGANISER))
    assert [text in repr(own) for text in ("of ann", "of ben", "of cat")] == [True, False, False]
    assert "of ben" in repr(whole)
    assert trials.warnings(own.outcome.diagnosis.setting)[1].startswith("ben/mine forfeited")
    results = Results(RunFolder(store, own.outcome.diagnosis.run))
    assert visibility.results_seen_by(ANN, results).name == "service.diagnosis-1"
    for stranger in (BEN, VISITOR):
        with pytest.raises(NotAllowedError):
            reading.by_number(store, stranger, 1)
        with pytest.raises(NotAllowedError):
            visibility.results_seen_by(stranger, results)
        assert reading.latest_of(store, stranger, own.spec.bot, 3) == []
        (listed,) = (launching.details_of(store, stranger, job) for job in job_queue.recent(store, stranger))
        assert (listed.job.result, listed.job.seed, listed.stored_as) == ({}, "", None)


@pytest.mark.slow
def test_its_seed_and_positions_are_hidden_while_another_job_has_that_seed(copied):
    with writing(copied.store) as records:
        jobs.enqueue(records, "duel", "", {}, Priority.LAUNCHED, seed=SEED)
    seen = reading.by_number(copied.store, ANN, 1)
    assert SEED not in repr(seen)
    assert {len(weakness.examples) for weakness in seen.outcome.diagnosis.weaknesses} == {0}


@pytest.mark.slow
def test_the_last_result_stays_while_a_newer_version_waits_and_after_its_run_is_gone(copied):
    register_unchecked(copied.store.root, "ann", "mine", LOWEST, game=GAME)
    shutil.rmtree(copied.store.runs)
    number, bot = start(copied), bot_choices(copied.store, GAME)["ann/mine"]
    new, old = reading.latest_of(copied.store, ANN, bot, 3)
    assert (new.job.id, new.spec.bot, new.outcome) == (number, bot, None)
    assert (old.spec.bot != bot, old.outcome.diagnosis.run) == (True, "")
    assert reading.latest_of(copied.store, ANN, bot, 4) == []


def test_a_bot_that_is_disqualified_is_told_why_and_that_counts_against_the_allowance(tmp_path):
    settings = settings_with(tmp_path, ann="os._exit(1)")
    number = start(settings)
    play_next(settings)
    outcome = reading.by_number(settings.store, ANN, number).outcome
    assert (outcome.diagnosis, outcome.why_none.startswith("ann/mine was disqualified")) == (None, True)
    assert DIAGNOSES.left_to(settings.store, "ann") == DIAGNOSES.a_day - 1


def test_one_that_has_had_far_more_than_its_time_is_stopped(settings):
    number = start(settings)
    change(settings, "seconds = 301")
    assert play_next(settings).state == "done"
    assert "stopped after 300 s" in reading.by_number(settings.store, ANN, number).outcome.why_none


def test_a_result_that_cannot_be_read_says_so(settings):
    number = start(settings)
    change(settings, "state = 'done', result = ?", '{"diagnosis": {}}')
    assert "cannot read its result" in reading.by_number(settings.store, ANN, number).outcome.why_none
