import math
from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement, pairwise

import choix
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from sim.errors import AleaError
from sim.stats.ratings import rate, rate_lineups

ELO = 400 / math.log(10)
RATING = ["bot", "elo", "elo_low", "elo_high"]


def games_of(*results):
    """Each result is (count, "a b c", winners); every game is a deal of its own."""
    games = [(table.split(), won.split()) for count, table, won in results for _ in range(count)]
    rows = [(game, game, bot, bot in won) for game, (table, won) in enumerate(games) for bot in table]
    return pl.DataFrame(rows, schema=["game", "deal", "bot", "win"], orient="row")


def by_name(board):
    return {row["bot"]: row for row in board.iter_rows(named=True)}


def simulate(rng, elo, seats, deals, luck="seat", lineups=None):
    """Deals in every rotation. In most, all games share their luck, which clings to the seat or the bot.

    The luck is Gumbel noise, so each game by itself follows Luce's model exactly.
    """
    lineups = np.array(lineups or list(combinations(range(len(elo)), seats)))
    rotations = (np.arange(seats)[:, None] + np.arange(seats)) % seats
    bots = lineups[np.arange(deals) % len(lineups)][:, rotations]
    shared = rng.gumbel(size=(deals, seats))
    shared = shared[:, None, :] if luck == "seat" else shared[:, rotations]
    noise = np.where(rng.random((deals, 1, 1)) < 0.7, shared, rng.gumbel(size=bots.shape))
    form = np.asarray(elo)[bots] / ELO + noise
    rows = np.arange(bots.size)
    return pl.DataFrame(
        {
            "game": rows // seats,
            "deal": rows // seats**2,
            "bot": bots.ravel(),
            "win": (form == form.max(axis=2, keepdims=True)).ravel(),
        }
    ).with_columns(bot=pl.format("b{}", "bot"))


def summarise(frame, names, seats):
    """The summary that a run keeps, worked out the slow way."""
    pairs = list(combinations_with_replacement(range(seats), 2))
    sums = defaultdict(Counter)
    for _, deal in frame.group_by("deal"):
        games = deal.partition_by("game")
        lineup = tuple(sorted(names.index(bot) for bot in games[0]["bot"]))
        wins = [0] * seats
        for game in games:
            for bot in game.filter("win")["bot"]:
                wins[lineup.index(names.index(bot))] += 60 // game["win"].sum()
        sums[lineup].update(deals=1, games=len(games))
        sums[lineup].update({f"wins_{i}": wins[i] for i in range(seats)})
        sums[lineup].update({f"cross_{i}_{j}": wins[i] * wins[j] for i, j in pairs})
    counts = ["deals", "games", *(f"wins_{i}" for i in range(seats)), *(f"cross_{i}_{j}" for i, j in pairs)]
    rows = [(*lineup, *(total[name] for name in counts)) for lineup, total in sums.items()]
    schema = dict.fromkeys([*(f"bot_{i}" for i in range(seats)), *counts], pl.Int64)
    return pl.DataFrame(rows, schema=schema, orient="row")


def assert_sound(board):
    for row in board.iter_rows(named=True):
        assert math.isfinite(row["elo"])
        assert row["elo_low"] is None or row["elo_low"] <= row["elo"]
        assert row["elo_high"] is None or row["elo_high"] >= row["elo"]
        assert None in (row["elo_low"], row["elo_high"]) or row["elo_high"] - row["elo_low"] > 1e-3
    for rank, row in enumerate(board.drop_nulls("rank_low").iter_rows(named=True), start=1):
        assert row["rank_low"] <= rank <= row["rank_high"]


@pytest.mark.parametrize("seats", [2, 4])
def test_ratings_agree_with_choix(seats):
    frame = simulate(np.random.default_rng(1), [0, 30, 90, -150, 260, -40], seats, deals=300)
    games = []
    for game in frame.with_columns(pl.col("bot").str.slice(1).cast(int)).partition_by("game"):
        games.append((game.filter("win")["bot"][0], game.filter(~pl.col("win"))["bot"].to_list()))
    theirs = choix.ilsr_top1(6, games, tol=1e-12)
    expected = 1500 + ELO * (theirs - theirs.mean())
    assert rate(frame).sort("bot")["elo"].to_numpy() == pytest.approx(expected, abs=1e-4)


def test_two_seats_follow_elos_formula_with_a_binomial_margin():
    board = rate(games_of((3000, "a b", "a"), (1000, "a b", "b")))
    assert board.columns == [*RATING, "rank_low", "rank_high", "flag", "games", "deals"]
    best = board.row(0, named=True)
    assert best["elo"] == pytest.approx(1500 + 200 * math.log10(3))
    margin = 1.96 * ELO * math.sqrt(1 / 3000 + 1 / 1000) / 2
    assert best["elo_high"] - best["elo"] == pytest.approx(margin, rel=1e-3)
    assert board.drop(RATING).rows() == [(1, 1, None, 4000, 4000), (2, 2, None, 4000, 4000)]


def test_row_order_changes_nothing():
    frame = simulate(np.random.default_rng(2), [0, 50, 100, 150], 3, deals=200)
    frame = frame.with_columns(win=pl.col("win") | (pl.int_range(pl.len()) % 7 == 0))
    assert rate(frame.sample(fraction=1, shuffle=True, seed=1)).equals(rate(frame))


@pytest.mark.long
def test_intervals_cover_the_truth_in_95_of_100_tournaments():
    rng = np.random.default_rng(3)
    designs = [(2, 2, 60), (5, 2, 400), (4, 3, 120), (6, 4, 300)]
    covered = defaultdict(list)
    for tournament in range(2000):
        bots, seats, deals = designs[tournament % 4]
        luck = ("seat", "bot")[tournament // 4 % 2]
        elo = rng.normal(0, 80, bots)
        board = rate(simulate(rng, elo, seats, deals, luck)).sort("bot")
        truth = 1500 + elo - elo.mean()
        low, high = board.select("elo_low", "elo_high").to_numpy().T
        covered[luck].append(np.mean((low <= truth) & (truth <= high)))
    print({luck: f"{np.mean(shares):.1%}" for luck, shares in covered.items()})
    assert 0.93 <= np.mean(covered["seat"]) <= 0.97
    assert 0.93 <= np.mean(covered["bot"]) <= 0.97


@pytest.mark.parametrize("deals", [3, 8, 20])
def test_small_samples_are_not_overconfident(deals):
    rng = np.random.default_rng(deals)
    rows = [by_name(rate(simulate(rng, [40, -40], 2, deals, "bot")))["b0"] for _ in range(150)]
    missed = sum((row["elo_low"] or -math.inf) > 1540 or (row["elo_high"] or math.inf) < 1540 for row in rows)
    assert missed <= 0.08 * len(rows)


def test_repeating_a_deals_games_adds_no_certainty():
    once = games_of((120, "a b", "a"), (80, "a b", "b"))
    thrice = pl.concat([once.with_columns(game=pl.col("game") + 1000 * copy) for copy in range(3)])
    assert_frame_equal(rate(thrice).select(RATING), rate(once).select(RATING))
    assert rate(thrice.drop("deal"))["elo_low"][0] > rate(once)["elo_low"][0] + 5


def test_a_deal_may_hold_different_lineups_and_table_sizes():
    rng = np.random.default_rng(4)
    pairs, triples = simulate(rng, [0, 60, 120, 30], 2, 300), simulate(rng, [0, 60, 120, 30], 3, 300)
    frame = pl.concat([pairs, triples.with_columns(game=pl.col("game") + 10_000)])
    board = rate(frame).sort("bot")

    strength = board["elo"].to_numpy() / ELO
    information, residuals = np.zeros((4, 4)), np.zeros((300, 4))
    for game in frame.partition_by("game"):
        bots = [int(bot[1:]) for bot in game["bot"]]
        chance = np.exp(strength[bots]) / np.exp(strength[bots]).sum()
        information[np.ix_(bots, bots)] += np.diag(chance) - np.outer(chance, chance)
        residuals[game["deal"][0], bots] += game["win"].to_numpy() - chance
    assert residuals.sum(axis=0) == pytest.approx(0, abs=1e-6)
    errors = np.linalg.norm(residuals @ np.linalg.pinv(information, rtol=1e-9), axis=0)
    assert (board["elo_high"] - board["elo"]).to_numpy() == pytest.approx(1.96 * ELO * errors, rel=0.01)


def test_a_shared_win_is_split_and_a_game_without_a_winner_is_not_rated():
    frame = games_of((20, "a b", "a"), (20, "a b", "a b"), (50, "a b", ""))
    board = rate(frame)
    assert board["elo"][0] - board["elo"][1] == pytest.approx(400 * math.log10(3))
    assert board["games"].to_list() == [90, 90]
    shares = frame.with_columns(win=(pl.col("win") / pl.col("win").sum().over("game")).fill_nan(0))
    assert rate(shares).equals(board)


def test_copies_are_separate_seats():
    frame = games_of((200, "a a2 b", "a"), (100, "a a2 b", "b")).with_columns(pl.col("bot").str.head(1))
    board = rate(frame).sort("bot")
    assert board["elo"].to_list() == pytest.approx([1500, 1500])
    assert board.select("games", "deals").rows() == [(600, 300), (300, 300)]


def test_the_house_is_fitted_but_neither_ranked_nor_centred():
    board = rate(games_of((400, "a b house", "house"), (200, "a b house", "a"), (50, "a b house", "b")))
    assert board.select("bot", "rank_low", "rank_high").rows() == [
        ("house", None, None),
        ("a", 1, 1),
        ("b", 2, 2),
    ]
    assert board["elo"].to_list() == pytest.approx([1500 + 400 * math.log10(odds) for odds in (4, 2, 0.5)])


def test_bots_that_cannot_be_told_apart_share_a_rank_range():
    board = rate(games_of((410, "a b c", "a"), (400, "a b c", "b"), (100, "a b c", "c")))
    assert board.select("rank_low", "rank_high").rows() == [(1, 2), (1, 2), (3, 3)]


AWKWARD = {
    "six to nil": [(6, "a b", "a")],
    "all draws": [(500, "a b", "a b")],
    "no winners": [(5, "a b", "")],
    "one game": [(1, "a b c", "a")],
    "one drawn game": [(1, "a b", "a b")],
    "never met": [(60, "a b", "a"), (40, "a b", "b"), (70, "c d", "c"), (30, "c d", "d")],
    "only copies": [(10, "a a", "a")],
    "the house wins all": [(30, "a b house", "house")],
}


@pytest.mark.parametrize("results", AWKWARD.values(), ids=AWKWARD)
def test_awkward_results_are_finite_flagged_and_never_of_zero_width(results):
    board = rate(games_of(*results))
    assert_sound(board)
    assert board["flag"].null_count() == 0


def test_six_to_nil_gives_the_exact_one_sided_bound():
    winner, loser = rate(games_of((6, "a b", "a"))).iter_rows(named=True)
    least_chance = 0.025 ** (1 / 6)
    least_lead = 400 * math.log10(least_chance / (1 - least_chance))
    assert (winner["flag"], winner["elo_high"], winner["rank_high"]) == ("never lost", None, 1)
    assert (loser["flag"], loser["elo_low"], loser["rank_low"]) == ("never won", None, 2)
    assert winner["elo"] - loser["elo_high"] == pytest.approx(least_lead, abs=0.01)
    assert rate(games_of((5, "a b", "a")))["rank_high"].to_list() == [2, 2]


def test_identical_bots_that_split_every_deal_keep_the_rule_of_three():
    frame = games_of(*[(1, "a b", "a"), (1, "a b", "b")] * 500).with_columns(deal=pl.col("game") // 2)
    row = rate(frame).row(0, named=True)
    assert (row["elo"], row["flag"]) == (pytest.approx(1500), "every deal ended alike")
    assert row["elo_high"] - 1500 == pytest.approx(200 * math.log10(503 / 497), rel=0.01)


def test_groups_that_never_met_are_not_ranked_against_each_other():
    board = rate(games_of((90, "a b", "a"), (10, "a b", "b"), (80, "c d", "c"), (20, "c d", "d")))
    assert board.select("bot", "rank_low", "rank_high", "flag").rows() == [
        ("a", 1, 3, "group 1 of 2, not comparable"),
        ("c", 1, 3, "group 2 of 2, not comparable"),
        ("d", 2, 4, "group 2 of 2, not comparable"),
        ("b", 2, 4, "group 1 of 2, not comparable"),
    ]


def test_groups_joined_by_one_game_are_as_uncertain_as_that_game():
    board = rate(games_of((2000, "a b", "a b"), (2000, "c d", "c d"), (1, "b c", "b c")))
    assert ((board["elo_high"] - board["elo"]) > 300).all()


def test_adding_a_winless_bot_leaves_the_others_alone():
    frame = simulate(np.random.default_rng(5), [0, 50, 100, 9000], 3, deals=200)
    joins = frame.filter(pl.col("deal") % 3 == 0).unique("game").with_columns(bot=pl.lit("zero"), win=False)
    board = rate(pl.concat([frame, joins]))
    assert_frame_equal(board.head(4).drop("rank_high"), rate(frame).drop("rank_high"))
    assert board.select("bot", "elo_low", "flag").row(4) == ("zero", None, "never won")
    assert board.select("bot", "elo_high", "flag").row(0) == ("b3", None, "never lost")
    assert_sound(board)


def test_a_strict_pecking_order_is_ranked_in_that_order():
    board = rate(games_of(*[(50, f"{a} {b}", a) for a, b in combinations("dbeac", 2)]))
    assert board["bot"].to_list() == list("dbeac")
    assert board["rank_low"].to_list() == board["rank_high"].to_list() == [1, 2, 3, 4, 5]


def test_extreme_odds_and_very_uneven_counts_still_give_sound_ratings():
    rng = np.random.default_rng(9)
    for _ in range(30):
        bots = np.sort(rng.random((150, 60)).argsort(axis=1)[:, :2], axis=1)
        odds = np.exp(rng.normal(0, 10, 60))[bots]
        games = (10 ** rng.uniform(0, 7, len(bots))).astype(int)
        first, second = 60 * rng.multinomial(games, odds / odds.sum(axis=1, keepdims=True)).T
        lineups = pl.DataFrame(
            {"bot_0": bots[:, 0], "bot_1": bots[:, 1], "deals": games, "games": games}
            | {"wins_0": first, "wins_1": second}
            | {"cross_0_0": 60 * first, "cross_0_1": 0 * first, "cross_1_1": 60 * second}
        )
        assert_sound(rate_lineups(lineups, [f"b{bot}" for bot in range(60)]).filter(pl.col("games") > 0))


def test_sparse_results_are_sound_and_alike_from_games_and_from_a_summary():
    rng = np.random.default_rng(6)
    names = ["e", "house", "b", "a", "d", "c", "f"]
    for _ in range(150):
        seats = int(rng.integers(2, 5))
        rows = []
        for deal in range(rng.integers(1, 14)):
            table = rng.choice(names, seats).tolist()
            for game in range(rng.integers(1, 4)):
                rows += [(10 * deal + game, deal, bot, bool(rng.random() < 0.25)) for bot in table]
        frame = pl.DataFrame(rows, schema=["game", "deal", "bot", "win"], orient="row")
        board = rate(frame)
        assert_sound(board)
        summed = rate_lineups(summarise(frame, names, seats), names).filter(pl.col("games") > 0)
        assert_frame_equal(summed.select(board.columns), board, abs_tol=1e-3)


@pytest.mark.parametrize("seats", [2, 3, 6])
def test_a_summary_gives_the_same_ratings_as_its_games(seats):
    rng = np.random.default_rng(seats)
    lineups = rng.integers(0, 5, (30, seats)).tolist()
    frame = simulate(rng, [0, 50, 100, -9000, 20], seats, 240, lineups=lineups)
    names = ["b4", "b0", "b3", "b1", "b2"]
    board = rate(frame)
    assert_frame_equal(rate_lineups(summarise(frame, names, seats), names).select(board.columns), board)


def test_a_disqualified_bots_tables_are_left_out_and_it_is_listed_last():
    frame = simulate(np.random.default_rng(7), [300, 0, 50, 100], 3, deals=400)
    names = ["b0", "b1", "b2", "b3"]
    board = rate_lineups(summarise(frame, names, 3), names, excluded={0})
    assert board.row(3)[:8] == ("b0", None, None, None, None, None, "disqualified", 900)
    without = rate(frame.filter((pl.col("bot") != "b0").all().over("game")))
    assert_frame_equal(board.head(3).select(without.columns).drop("games"), without.drop("games"))


def test_bots_that_played_only_beside_a_disqualified_one_are_rated_with_a_flag():
    frame, names = games_of((60, "a b out", "a"), (30, "a b out", "b")), ["a", "b", "out"]
    board = rate_lineups(summarise(frame, names, 3), names, excluded={2})
    assert board["elo"][0] - board["elo"][1] == pytest.approx(400 * math.log10(2))
    assert board["flag"].to_list() == ["played only beside a disqualified bot"] * 2 + ["disqualified"]


def test_the_rank_ranges_of_many_equal_bots_hold_together():
    rng = np.random.default_rng(10)
    boards = [rate(simulate(rng, [0] * 60, 2, deals=3540)) for _ in range(40)]
    assert sum(board["rank_low"].max() > 1 for board in boards) <= 4  # judged pair by pair, all 40 separate


def test_games_that_nobody_won_add_no_certainty():
    record = [(9, "a b", "a"), (2, "a b", "b")]
    board = rate(games_of(*record, (500, "a b", "")))
    assert_frame_equal(board.drop("games"), rate(games_of(*record)).drop("games"))
    assert board["flag"].to_list() == ["few deals"] * 2


def test_a_chain_of_single_wins_is_symmetric_about_1500():
    board = rate(games_of(*[(1, f"{a} {b}", a) for a, b in pairwise("cafbed")]))
    assert board["bot"].to_list() == list("cafbed")
    assert (board["elo"] + board["elo"].reverse()).to_list() == pytest.approx([3000] * 6)


@pytest.mark.parametrize("convert", [pl.DataFrame.to_pandas, pl.DataFrame.to_arrow])
def test_a_pandas_or_arrow_frame_is_rated(convert):
    frame = simulate(np.random.default_rng(11), [0, 50, 100], 2, deals=90)
    assert_frame_equal(rate(convert(frame)), rate(frame))


def test_rows_that_count_twice_get_a_warning_with_the_likely_cause():
    rng = np.random.default_rng(12)
    first, second = (simulate(rng, [0, 50, 100], 2, deals).drop("deal") for deals in (90, 40))
    with pytest.warns(UserWarning, match="All 80 games with 4 rows.*joined"):
        rate(pl.concat([first, second]))
    with pytest.warns(UserWarning, match="Every row of 'b1' comes twice"):
        rate(pl.concat([first, first.filter(bot="b1")]))


def test_the_lead_over_the_next_ranked_bot_skips_the_house():
    frame = games_of((900, "a b house", "a"), (600, "a b house", "house"), (300, "a b house", "b"))
    names = ["a", "b", "house"]
    leads = rate_lineups(summarise(frame, names, 3), names).select("^ahead.*$").rows()
    lead, margin = 400 * math.log10(3), 1.96 * ELO * math.sqrt(1 / 900 + 1 / 300)
    assert leads == [pytest.approx((lead, lead - margin, lead + margin), abs=0.1), (None,) * 3, (None,) * 3]


def test_bots_that_have_not_played_are_listed_without_a_rating():
    names, frame = ["late", "a", "b"], games_of((30, "a b", "a"), (20, "a b", "b"))
    board = rate_lineups(summarise(frame, names, 2), names)
    assert board.select("bot", "rank_high", "flag").rows() == [
        ("a", 2, None),
        ("b", 2, None),
        ("late", None, "no games yet"),
    ]
    empty = rate_lineups(summarise(frame.clear(), names, 2), names)
    assert empty.select("elo", "flag").rows() == [(None, "no games yet")] * 3
    assert rate(frame.clear()).schema == rate(frame).schema


@pytest.mark.parametrize(
    "as_id",
    [
        lambda column: column.cast(pl.String),
        lambda column: column.cast(pl.String).cast(pl.Categorical),
        lambda column: column.cast(pl.Date),
        lambda column: column / 2,
        lambda column: pl.struct(column),
        lambda column: pl.concat_list(column),
    ],
)
def test_ids_may_be_of_any_type_and_the_frame_lazy(as_id):
    frame = simulate(np.random.default_rng(8), [0, 50, 100], 2, deals=90)
    other = frame.lazy().with_columns(
        game=as_id(pl.col("game")),
        deal=as_id(pl.col("deal")),
        bot=pl.col("bot").cast(pl.Enum(["b2", "b0", "b1"])),
        win=pl.col("win").cast(pl.UInt8),
    )
    assert_frame_equal(rate(other), rate(frame))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame.drop("win", "bot"), "no column 'bot' or 'win'"),
        (lambda frame: frame.to_dict(), "pass a polars DataFrame"),
        (lambda frame: frame.with_columns(bot=None), "'bot' is null or NaN in 4 of 4 rows"),
        (lambda frame: frame.with_columns(pl.col("deal").shift()), "'deal' is null or NaN in 1 of 4 rows"),
        (lambda frame: frame.with_columns(win=math.nan), "'win' is null or NaN"),
        (lambda frame: frame.with_columns(win=-1), "'win' holds -1"),
        (lambda frame: frame.with_columns(win=17), "'win' holds 17"),
        (lambda frame: frame.with_columns(win=pl.lit("yes")), "'win' is of type String"),
        (lambda frame: frame.with_columns(bot=pl.concat_list("bot")), "'bot' is of type List"),
        (lambda frame: frame.with_columns(game=7), "Game 7 is in more than one deal"),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(spoil, message):
    with pytest.raises(AleaError, match=message):
        rate(spoil(games_of((2, "a b", "a"))))
