import csv
from concurrent.futures import Future

import openpyxl
import pytest

from sim.errors import AleaError
from sim.games.dice216.decks.cards import Deck, Objective
from sim.games.dice216.decks.files import read_deck, stand_in_deck
from sim.reports import deck_tuning
from sim.store import Store
from sim.studies.deck_tuning import playing
from sim.studies.deck_tuning.files import write_deck
from sim.studies.deck_tuning.playing import points_of, repriced, tune
from sim.tournament.runner import PlayContext
from sim.workers.opening import WorkerLost, open_workers
from tests.cli.conftest import command  # noqa: F401
from tests.support.bot_files import write_bot
from tests.support.plans import plan_tuning


def test_a_card_at_three_times_its_points_is_brought_back(tmp_path, monkeypatch):
    points, seeds, play = points_of(stand_in_deck()), [], playing.Batches
    points[0] *= 3
    monkeypatch.setattr(
        playing, "Batches", lambda manifest, count: seeds.append(manifest.seed) or play(manifest, count)
    )
    plan = plan_tuning("216", Store(tmp_path), deck=repriced(stand_in_deck(), points), games=1000, seed=1)
    tuned = tune(plan, PlayContext(0))
    assert plan.run.manifest.labels == ("expert",)
    assert abs(tuned.deck.objectives[0].points - 8) <= 1
    assert tuned.gain.low > 0.3
    assert tuned.after.unevenness.high < 0.15
    assert deck_tuning.mean_points(tuned.deck) == pytest.approx(
        points.dot(playing.copies_of(plan.deck)) / 70, 0.03
    )
    assert (len(set(seeds)), seeds[-2]) == (
        len(seeds) - 1,
        seeds[-1],
    )  # only before and after share their luck
    assert list(tmp_path.iterdir()) == []


def test_a_proposal_that_fresh_deals_do_not_confirm_is_dropped(tmp_path):
    tuned = tune(plan_tuning("216", Store(tmp_path), bots="tactician", games=20, seed=1), PlayContext(0))
    assert tuned.after.deck != stand_in_deck()  # so few games propose mostly noise
    assert (tuned.has_gained, tuned.deck) == (False, stand_in_deck())
    assert deck_tuning.verdict(tuned).headline.endswith("did not clearly help, so the deck keeps its points")
    assert "Try again with more games" in deck_tuning.notes(tuned)[0]


def test_on_open_workers_it_outlasts_a_lost_one_and_stops_when_told(tmp_path):
    class CancelledError(Exception):
        pass

    def cancel_after_a_step(games, total):
        if games >= total // 10:
            raise CancelledError

    lost = Future()
    lost.set_exception(WorkerLost())
    with open_workers(0) as workers:
        submit, fates = workers.submit, [lost]
        workers.submit = lambda *task, **how: fates.pop() if fates else submit(*task, **how)
        plan = plan_tuning("216", Store(tmp_path), bots="hasty", games=40)
        with pytest.raises(CancelledError):
            tune(plan, PlayContext(workers, on_progress=cancel_after_a_step))
    assert not fates


def test_a_bot_that_always_forfeits_is_named(tmp_path):
    plan = plan_tuning(
        "216", Store(tmp_path), bots=[write_bot(tmp_path, "broken", "1 / 0", game="216")], games=20
    )
    with pytest.raises(AleaError, match=r"forfeited in every deal.*broken.*ZeroDivisionError"):
        tune(plan, PlayContext(0))


SAVED = (
    "\ufeffMy deck;;;\r\n\r\nName;Kind;Points;Copies\r\nTwins;pair;5;2\r\n;;;\r\nCut;pair;5;0\r\n"
    "Run;straight;7;2\r\n4;triple;12;1\r\n;two make third;7;\r\nRun;straight;9;1\r\n"
)


@pytest.mark.parametrize(
    ("locks", "rows"),
    [
        ([" tWins "], [4]),
        (["Run"], [7, 10]),
        (["7", "two make the third"], [7, 9]),
        (["5-8"], [7, 8]),
        (["row 4"], [4]),
        (["4"], "could be a card's name or a row"),
        (["6"], "rows 4 to 10"),
        (["Twin"], "Did you mean 'Twins'"),
        (["1-99"], "Every card is locked"),
    ],
)
def test_a_card_is_locked_by_its_name_or_by_the_row_that_a_spreadsheet_shows(tmp_path, locks, rows):
    (tmp_path / "mine.csv").write_bytes(SAVED.encode())
    if isinstance(rows, str):
        with pytest.raises(AleaError, match=rows):
            plan_tuning("216", Store(tmp_path), deck=tmp_path / "mine.csv", locks=locks)
    else:
        plan = plan_tuning("216", Store(tmp_path), deck=tmp_path / "mine.csv", locks=locks)
        assert [
            row for row, is_locked in zip(plan.rows, plan.bounds.is_locked, strict=True) if is_locked
        ] == rows


def test_rows_are_counted_on_the_objectives_sheet_of_a_workbook_with_both_decks(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["kind", "value", "copies"])
    sheet = book.create_sheet()
    for row in (["My deck"], ["kind", "points", "copies"], ["pair", 5, 3], [], ["triple", 9, 3]):
        sheet.append(row)
    book.save(tmp_path / "both.xlsx")
    assert plan_tuning("216", Store(tmp_path), deck=tmp_path / "both.xlsx").rows == [3, 5]


@pytest.mark.parametrize("name", ["deck.csv", "deck.XLSX"])
def test_a_written_deck_reads_back_and_replaces_no_file_unasked(tmp_path, name):
    named = [
        Objective(kind="rolls", faces=(1, 1, 2), points=9, name=text) for text in ("=1+1", "1-2", "Ünï", "'7")
    ]
    deck = Deck(name="mine", objectives=(*named, *stand_in_deck().objectives))
    (tmp_path / name).write_text("came meanwhile")
    written = write_deck(deck, tmp_path / name, replace=False)
    assert (written.stem, (tmp_path / name).read_text()) == ("deck-2", "came meanwhile")
    assert read_deck(written).objectives == deck.objectives


def test_a_row_without_copies_keeps_its_place_in_the_tuned_file(command, tmp_path):  # noqa: F811
    (tmp_path / "mine.csv").write_text(
        "name,kind,points,copies\nA,pair,5,6\nLater,straight,7,0\nB,triple,6,6\n"
    )
    words = "--deck", "mine.csv", "--out", "new.csv", "--bots", "hasty", "--games", 20, "--workers", 0
    assert command("tune", 216, *words)[0] == 0
    rows = list(csv.reader((tmp_path / "new.csv").read_text("utf-8-sig").splitlines()[1:]))
    assert [(row[0], row[-1]) for row in rows] == [("A", "6"), ("Later", "0"), ("B", "6")]
