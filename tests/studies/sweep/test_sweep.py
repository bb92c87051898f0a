import functools
import json
import shutil

import polars as pl
import pytest

from sim.errors import AleaError
from sim.games.dice216.decks.files import stand_in_deck
from sim.games.dice216.decks.saving import deck_csv
from sim.reports import sweep as sweep_report
from sim.store import Store
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.sweep import pairing
from sim.studies.sweep.results import SweepResults
from sim.studies.sweep.runner import resume_sweep, start_sweep
from sim.tournament import runner
from sim.tournament.play.arena import Arena
from sim.tournament.runner import PlayContext, RunInterrupted, start_run
from sim.tournament.schedule import schedule_of
from sim.workers.opening import open_workers
from tests.support.bot_files import write_bot
from tests.support.plans import plan_run, plan_sweep

BOTS, GRID = "hasty,tactician,nudger", {"target": "60,100", "players": "2,3"}
HERE = PlayContext(0)


def swept(store, vary=GRID, game="216", bots=BOTS, games=1200, context=HERE, **options):
    plan = plan_sweep(game, vary, bots, Store(store), games=games, seed=1, **options)
    return start_sweep(plan, Store(store), "try", context)


@functools.cache
def measures(sweep):
    return [variant["measures"] for variant in sweep_report.as_json(sweep)["variants"]]


def measure(sweep, variant, name, **subject):
    wanted = {"measure": name, **subject}
    (found,) = [each for each in measures(sweep)[variant] if wanted.items() <= each.items()]
    return found


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairing, "_DEALS_AT_ONCE", 170)  # pieces that cut across the shards
        return swept(tmp_path_factory.mktemp("grid"))


@pytest.fixture
def copy(grid, tmp_path):
    shutil.copytree(grid.folder.store, tmp_path / "copy")
    return SweepFolder.open(Store(tmp_path / "copy"), "try")


def test_each_variant_of_a_grid_is_the_run_that_its_options_give(grid, tmp_path):
    assert [variant.values for variant in grid.variants] == [
        {"target": target, "players": players} for target in (60, 100) for players in (2, 3)
    ]
    plan = plan_run("216", BOTS, Store(tmp_path), games=1200, seed=1, players=3, rules={"target": 100})
    alone = start_run(plan, Store(tmp_path), None, HERE)
    assert grid.variants[3].results.summary.digest_text == alone.summary.digest_text


def test_a_variants_own_figures_are_those_of_its_report(grid):
    for number, report in enumerate(sweep_report.as_json(grid)["variants"]):
        pairs = [(measure(grid, number, "rounds"), report, "mean_rounds")]
        pairs += [(measure(grid, number, "seat_win", seat=1), report["seats"][1], "win_share")]
        pairs += [(measure(grid, number, "bot_win", bot="tactician"), report["bots"][0], "win_share")]
        for found, reported, name in pairs:
            expected = [reported[name], reported[f"{name}_low"], reported[f"{name}_high"]]
            assert [found["value"], found["low"], found["high"]] == pytest.approx(expected)


_ranked, _win = pl.col("score").sort(descending=True), pl.col("win")
FROM_GAMES = {
    "first_seat_edge": _win.filter(pl.col("seat") == 0).sum() - 1 / pl.len(),
    "rounds": pl.col("rounds").first(),
    "winning_score": _ranked.first(),
    "margin": _ranked.first() - _ranked.get(1),
    "shared_wins": (_win > 0).sum() > 1,
    "bot_win": _win.filter(pl.col("bot") == "nudger").first(),
}


@pytest.mark.parametrize("variant", [2, 3], ids=["one table size", "two table sizes"])
@pytest.mark.parametrize("name", FROM_GAMES)
def test_a_difference_and_its_interval_are_those_of_the_stored_games(grid, name, variant):
    def pulls(run):
        """The mean, and how far each deal pulls it."""
        games = run.results.games().group_by("deal", "game").agg(x=FROM_GAMES[name].cast(float))
        games = games.collect().drop_nulls()
        pull = (pl.col("x") - games["x"].mean()).sum() / len(games)
        return games["x"].mean(), games.group_by("deal").agg(pull=pull)

    (mean, own), (first_mean, first) = pulls(grid.variants[variant]), pulls(grid.first)
    net = pl.concat([own, first.with_columns(-pl.col("pull"))]).group_by("deal").sum()["pull"]
    found = measure(grid, variant, name, **({"bot": "nudger"} if name == "bot_win" else {}))
    assert found["difference"] == pytest.approx(mean - first_mean)
    deals = min(len(own), len(first))
    unseen = max(2, 4 * sum(len(each) * (each["pull"] ** 2).sum() for each in (own, first))) / deals**2
    margin = 1.966 * ((net**2).sum() + unseen) ** 0.5
    assert found["difference_high"] - found["difference"] == pytest.approx(margin, rel=0.005)


def test_the_verdict_names_a_real_change_and_not_what_the_table_size_forces(grid):
    assert sweep_report.verdict(grid).headline.startswith("With target=100 instead of 60")
    assert ", games are longer" in sweep_report.verdict(grid).headline
    seat = measure(grid, 1, "seat_win", seat=0)
    assert (seat["difference_high"] < 0, seat["clear"]) == (True, None)
    assert measure(grid, 1, "seat_win", seat=2)["difference"] is None
    assert measure(grid, 2, "rounds")["narrowing"] > 1.3


def effect(sweep, variant, against, name="rounds"):
    wanted = {"variant": sweep.variants[variant].label, "against": sweep.variants[against].label}
    effects = sweep_report.as_json(sweep)["effects"]
    (found,) = [each for each in effects if (wanted | {"measure": name}).items() <= each.items()]
    return found


def test_in_a_grid_each_thing_is_compared_with_the_others_held_fixed(grid, tmp_path):
    effects = [each for each in sweep_report.as_json(grid)["effects"] if each["measure"] == "rounds"]
    assert [(each["changed"], each["against"]) for each in effects] == [
        ("players", "target=60, players=2"),
        ("target", "target=60, players=2"),
        ("target", "target=60, players=3"),
        ("players", "target=100, players=2"),
    ]
    alone = measure(swept(tmp_path, {"target": "60,100"}, players=3), 1, "rounds")
    for field in ("difference", "difference_low", "narrowing"):
        assert effect(grid, 3, 1)[field] == pytest.approx(alone[field])


def test_a_rule_with_one_value_makes_no_grid(tmp_path):
    sweep = swept(tmp_path, {"target": "60", "players": "2,3"}, games=1)
    assert sweep_report.verdict(sweep).headline == "No variant clearly differs from target=60, players=2"


def test_another_baseline_turns_the_differences_round(grid):
    turned = SweepResults(grid.folder, "Target = 100")
    assert turned.baseline.label == "target=100, players=2"
    assert effect(turned, 1, 3)["difference_high"] == pytest.approx(-effect(grid, 3, 1)["difference_low"])
    assert sweep_report.verdict(turned).headline.startswith("With target=60 instead of 100 (at players=")
    with pytest.raises(AleaError, match="Unknown baseline 'target=7'"):
        SweepResults(grid.folder, "target=7")


def test_a_grid_that_was_paired_only_with_its_first_variant_has_wider_intervals_until_it_is_resumed(
    grid, copy
):
    for file in copy.path.glob("sums-*-*.json"):
        file.unlink()
    older, paired = effect(SweepResults(copy), 3, 1), effect(grid, 3, 1)
    assert (SweepResults(copy).state, older["difference"]) == ("complete", paired["difference"])
    margin, paired_margin = (each["difference_high"] - each["difference"] for each in (older, paired))
    assert margin == pytest.approx(paired_margin * paired["narrowing"])
    assert effect(resume_sweep(copy, HERE), 3, 1) == paired


def test_an_effect_at_one_table_size_is_found_there_and_nowhere_else(tmp_path):
    (tmp_path / "moody.py").write_text(
        "from sim import bot\n"
        '@bot("chip-trick")\n'
        "def moody(view, rng, sulk=0):\n"
        "    if sulk and view.rules.players == 4:\n"
        "        return max(view.legal) if view.taking else min(view.legal)\n"
        "    careful = min(view.legal) if view.taking else max(view.legal)\n"
        "    draw = rng.random()  # elsewhere, sulk changes the games but not the strength\n"
        "    return rng.choice(view.legal) if abs(sulk - draw) < 0.1 else careful\n"
    )
    vary = {"sulk": "0,1", "players": "3,2,4"}
    sweep = swept(tmp_path, vary, "chip-trick", [tmp_path / "moody.py", "careful"], games=600)
    two, three, four = map(str, sweep_report.by_table_size(sweep))
    assert two.startswith("For 2 players: No change of sulk has a clear effect. With sulk=1 instead of 0, ")
    assert three.startswith("For 3 players: No change of sulk has a clear effect")
    assert four.startswith("For 4 players: With sulk=1 instead of 0, the bot moody wins less often")
    assert sweep_report.verdict(sweep).headline.startswith("With sulk=1 instead of 0 (at players=4)")


def test_a_limit_of_24_evens_the_seats_for_two_and_is_not_blamed_for_the_table_size(tmp_path):
    sweep = swept(tmp_path, {"limit": "21,24", "players": "3,2,4"}, "chip-trick", None, games=20_000)
    two, *others = map(str, sweep_report.by_table_size(sweep))
    assert "the seats are more even" in two
    assert "The first seat's shortfall shrinks from " in two
    assert ["No variant clearly changes the first seat's advantage" in each for each in others] == [True] * 2


def test_a_rule_that_favours_the_first_seat_is_named(tmp_path):
    rows = "kind,total,points\nsum_at_least,3,50\nsum_at_least,3,1\n"  # the first to move takes the prize
    (tmp_path / "prize.csv").write_text(rows)
    sweep = swept(tmp_path, {"deck": ["stand-in", tmp_path / "prize.csv"]}, rules={"display": 2})
    assert measure(sweep, 1, "first_seat_edge")["value"] == 0.5
    assert "to 50.0 percentage points, a change of 4" in sweep_report.verdict(sweep).detail


def test_identical_variants_differ_by_exactly_nothing_but_not_for_certain(tmp_path):
    sweep = swept(tmp_path, {"limit": "21,21"}, "chip-trick", None, players=2)
    assert [variant.label for variant in sweep.variants] == ["limit=21", "limit=21 #2"]
    assert measure(sweep, 1, "seat_win", seat="house")["value"] > 0
    for found in measures(sweep)[1]:
        assert found["difference_low"] < found["difference"] == 0 < found["difference_high"] < 0.03
        assert found["clear"] is False
    assert "as with limit=21. More games might still show a rare difference" in str(
        sweep_report.verdict(sweep)
    )


def test_decks_of_one_name_are_told_apart_and_one_new_card_leaves_most_luck_alone(tmp_path):
    for folder, more in (("old", b""), ("new", b"contains,3 4,,8,1\n")):
        (tmp_path / folder).mkdir()
        head, cards = deck_csv(stand_in_deck()).split(b"\n", 1)
        (tmp_path / folder / "a,b.csv").write_bytes(head + b"\n" + more + cards)
    sweep = swept(tmp_path, {"deck": f'"{tmp_path}/old/a,b.csv", "{tmp_path}/new/a,b.csv"'})
    reports = sweep_report.as_json(sweep)["variants"]
    assert [report["rules"]["deck"] for report in reports] == ["old/a,b.csv", "new/a,b.csv"]
    old, new = (each.results.games().collect()["score"] for each in sweep.variants)
    assert 0.6 < (old == new).mean() < 1  # a game sees about a third of the cards
    assert measure(sweep, 1, "rounds")["narrowing"] > 1.5


@pytest.mark.ray
def test_no_bot_process_meets_a_deal_again_in_another_variant(tmp_path):
    body = "key = rng.random()\nassert key not in seen\nseen.add(key)\nreturn view.legal[0]"
    bots = [write_bot(tmp_path, "elephant", body, top="seen = set()"), "random"]
    with open_workers(1) as workers:  # one that outlives the variants
        sweep = swept(tmp_path, {"limit": "21,21,21"}, "chip-trick", bots, 60, PlayContext(workers))
    assert [len(variant.results.faults()) for variant in sweep.variants] == [0, 0, 0]
    # The bot does notice where its processes are kept.
    plan = plan_run("chip-trick", bots, Store(tmp_path), seed=1)
    with Arena(plan.manifest, plan.bundles.__getitem__) as arena:
        twice = [arena.play(schedule_of(plan.manifest).seatings(0, 2))[0] for _ in range(2)]
    assert [games.outcomes["fault"].any() for games in twice] == [False, True]


def test_a_stopped_sweep_shows_what_it_has_and_resumes_to_the_same_figures(grid, tmp_path, monkeypatch):
    told, opened = [], []

    def stop_in_the_third_variant(games, total):
        told.append((games, total))
        if games > 2500:
            raise KeyboardInterrupt

    with pytest.raises(RunInterrupted, match=r"alea resume try --results"):
        swept(tmp_path, context=PlayContext(0, shard_games=500, on_progress=stop_in_the_third_variant))
    assert told == sorted(told)
    assert {total for _, total in told} == {4800}
    stopped = SweepResults(SweepFolder.open(Store(tmp_path), "try"))
    assert [variant.state[-6:] for variant in stopped.variants] == ["mplete", "mplete", "played", "aiting"]
    assert "2 of 4 variants so far" in sweep_report.verdict(stopped).sample
    assert [report["complete"] for report in sweep_report.as_json(stopped)["variants"]] == [1, 1, 0, 0]
    monkeypatch.setattr(runner, "open_workers", lambda *how: opened.append(how) or open_workers(*how))
    assert measures(resume_sweep(stopped.folder, HERE)) == measures(grid)
    resume_sweep(stopped.folder, HERE)
    assert len(opened) == 1


def test_showing_a_sweep_reads_no_shard(grid, monkeypatch):
    monkeypatch.setattr(RunFolder, "read_shard", lambda *_: pytest.fail("A shard was read."))
    assert measures(SweepResults(grid.folder)) == measures(grid)


def test_whatever_is_damaged_is_left_out_and_then_mended(grid, copy):
    run = copy.run(1)
    run.shard_path(run.shards_on_disk()[0]).write_bytes(b"not Parquet")
    sums = json.loads((copy.path / "sums-2.json").read_text())
    sums["sums"][0][2][1] += 1
    (copy.path / "sums-2.json").write_text(json.dumps(sums))
    copy.run(3).remove()
    damaged = SweepResults(copy)
    assert [variant.state for variant in damaged.variants] == [
        "complete",
        "damaged",
        "not compared",
        "waiting",
    ]
    assert measures(damaged)[1:] == [[], [], []]
    assert "of try.1 is damaged" in sweep_report.warnings(damaged)[1]
    assert measures(resume_sweep(copy, HERE)) == measures(grid)


def test_an_extended_sweep_is_as_if_it_had_been_that_long(tmp_path):
    short, long = (swept(tmp_path / str(games), {"players": "2,3"}, games=games) for games in (1, 12))
    assert sweep_report.verdict(short).headline.startswith("No variant clearly differs")
    assert measures(resume_sweep(short.folder, HERE, 12)) == measures(long)
    with pytest.raises(AleaError, match="planned with 12 games, and cannot be made shorter"):
        resume_sweep(short.folder, HERE, 6)


def test_another_run_under_a_variants_name_is_never_compared(copy):
    copy.run(1).remove()
    start_run(plan_run("216", BOTS, copy.store, games=2), copy.store, "try.1", HERE)
    assert SweepResults(copy).variants[1].state == "damaged"
    with pytest.raises(AleaError, match="not the run that the sweep planned"):
        resume_sweep(copy, HERE)


def test_a_held_sweep_and_one_of_a_newer_format_are_refused(copy):
    with copy.writing(), pytest.raises(AleaError, match="Another command is playing 'try'"):
        resume_sweep(SweepFolder(copy.store, copy.name), HERE)
    copy.replace_record(copy.record.model_copy(update={"format": 3}))
    with pytest.raises(AleaError, match="Upgrade Alea"):
        SweepFolder(copy.store, copy.name)
