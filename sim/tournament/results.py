"""A stored run, read: its estimates as frames, with the bots named."""

from functools import cached_property
from typing import Any

import polars as pl

from sim.engine.faults import FaultKind
from sim.engine.game import HOUSE
from sim.engine.outcomes import WHOLE_WIN
from sim.engine.tallies.table_tally import ALL
from sim.errors import StoreError
from sim.games import stored_game
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.stats import estimates, matchups, progress
from sim.stats.ratings import rate_lineups
from sim.stats.summary import DECISIONS, LOST_PROCESSES, THINKING_NS, TOO_SLOW
from sim.store import shards
from sim.store.runs import RunFolder
from sim.tournament.stored_shards import read_stored_shards

_FIXED_SEATS = "its fixed seat affects its rating"


class Results:
    """As the run stood when this was made. Only `games` reads the shards."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder, self.name, self.manifest = folder, folder.name, folder.manifest
        self.game = stored_game(self.manifest.game)
        self.seat_count = self.game.seats(self.manifest.players)
        self.names = [*self.manifest.labels, *[HOUSE] * (self.seat_count - self.manifest.players)]
        self.stored_shards = read_stored_shards(folder)
        self.summary, self.counts = self.stored_shards.summary, self.stored_shards.summary.counts

    @cached_property
    def games_played(self) -> int:
        return int(estimates.cells(self.counts, "rounds")["n"].sum())

    @property
    def is_complete(self) -> bool:
        return self.stored_shards.deals >= self.manifest.deals

    @cached_property
    def disqualified(self) -> set[int]:
        lost = self.summary.amounts(LOST_PROCESSES)
        return {bot for bot, count in lost.items() if count >= LOST_PROCESSES_TO_DISQUALIFY}

    @cached_property
    def worst_scores_win(self) -> bool:
        """In most games: the game must have been declared with the wrong `lower_wins`."""
        of_all = self.counts.filter(pl.col("a") == ALL)
        won, games = (estimates.cells(of_all, name)["x"].sum() for name in ("worst_won", "watched"))
        return bool(won > games / 2)

    def why_disqualified(self, bot: int) -> str:
        if bot in self.summary.amounts(TOO_SLOW):
            return f"it took over {(self.manifest.mean_time or 0) * 1000:g} ms per decision on average"
        return "it crashed or went over a limit too often"

    def named(self, frame: pl.DataFrame, **columns: str) -> pl.DataFrame:
        """Replaces bots' numbers by their names: `named(frame, bot="a")` turns `a` into `bot`."""
        names = pl.lit(pl.Series(self.names))
        renamed = frame.rename({old: new for new, old in columns.items()})
        return renamed.with_columns(names.gather(pl.col(column)).alias(column) for column in columns)

    @cached_property
    def leaderboard(self) -> pl.DataFrame:
        """Best first. Win share and mean score are per seat played."""
        ratings = rate_lineups(self.summary.lineups.drop("era"), self.names, self.disqualified)
        if self.manifest.schedule.kind == "fixed":
            flag = pl.concat_str("flag", pl.lit(_FIXED_SEATS), separator="; ", ignore_nulls=True)
            ratings = ratings.with_columns(flag=flag)
        decisions, thinking = self.summary.amounts(DECISIONS), self.summary.amounts(THINKING_NS)
        paces = {bot: thinking.get(bot, 0) / 1e9 / count for bot, count in decisions.items()}
        forfeits = estimates.cells(self.counts, "fault_is").group_by("a").agg(pl.col("x").sum())
        faults = dict(forfeits.iter_rows())
        bots = range(len(self.names))
        conduct = pl.DataFrame(
            {
                "bot": self.names,
                "faults": [faults.get(bot, 0) for bot in bots],
                "disqualified": [bot in self.disqualified for bot in bots],
                "decisions": [decisions.get(bot, 0) for bot in bots],
                "seconds_a_decision": pl.Series([paces.get(bot) for bot in bots], dtype=pl.Float64),
            }
        )
        results = self.named(estimates.by_bot(self.counts), bot="a").drop("games", "deals")
        rated = ratings.join(results, on="bot", how="left", maintain_order="left")
        return rated.join(conduct, on="bot", maintain_order="left")

    @cached_property
    def rating_history(self) -> pl.DataFrame:
        return progress.rating_history(self.summary.lineups, self.names, self.disqualified, self.leaderboard)

    @cached_property
    def matchups(self) -> pl.DataFrame:
        """`head_to_head`, judged against an even share and against the ratings."""
        return self.named(self._matchups, bot="a", rival="b")

    @cached_property
    def cycles(self) -> list[list[str]]:
        """In each, a bot surely beats the next, and the last the first."""
        return [[self.names[bot] for bot in ring] for ring in matchups.cycles(self._matchups)]

    @cached_property
    def _matchups(self) -> pl.DataFrame:
        # A rating with an open bound is only a placeholder, and predicts nothing.
        elo = dict(self.leaderboard.drop_nulls(["elo_low", "elo_high"]).select("bot", "elo").iter_rows())
        by_number = {bot: elo[name] for bot, name in enumerate(self.names) if name in elo}
        return matchups.matchups(self.counts, by_number)

    def bots_by_seat(self) -> pl.DataFrame:
        """Each `bot`'s win share in each `seat`. The first release counted it only in deals without a
        forfeit, so of its runs, those with a forfeit give nothing."""
        cells = estimates.cells(self.counts, "win_in_seat")
        if cells.is_empty() and self.faults().is_empty():
            cells = estimates.cells(self.counts, "bot_seat_win")
        found = estimates.shares(cells, WHOLE_WIN).sort("a", "b")
        return self.named(found, bot="a").rename({"b": "seat"})

    def seats(self) -> pl.DataFrame:
        return estimates.by_seat(self.counts)

    def seat_gaps(self) -> pl.DataFrame:
        """Between the players' seats: the win share of `a` less that of `b`."""
        return estimates.seat_gaps(self.counts).filter(pl.col("b") < self.manifest.players)

    def head_to_head(self) -> pl.DataFrame:
        return self.named(estimates.head_to_head(self.counts), bot="a", rival="b")

    def score_distribution(self) -> pl.DataFrame:
        return self.named(estimates.score_distribution(self.counts), bot="a").rename({"b": "score"})

    def rounds(self) -> dict[str, Any]:
        """The mean length of a game, as an estimate."""
        found = estimates.means(estimates.cells(self.counts, "rounds")).select(estimates.ESTIMATE).to_dicts()
        return found[0] if found else dict.fromkeys(estimates.ESTIMATE)

    def endings(self) -> dict[str, int]:
        """How many games ended in each of the game's special ways."""
        counted = dict(estimates.cells(self.counts, "ending").select("b", "x").iter_rows())
        return {ending: counted.get(bit, 0) for bit, ending in enumerate(self.game.endings)}

    def faults(self) -> pl.DataFrame:
        """`bot`, `kind` and `games`."""
        found = estimates.cells(self.counts, "fault_is").select("a", kind=_fault_label("b"), games="x")
        return self.named(found, bot="a")

    def examples(self, reason: str) -> pl.DataFrame:
        """A few games for each bot, the most telling first."""
        return self.named(self.summary.examples.filter(pl.col("reason") == reason).drop("reason"), bot="bot")

    def games(self) -> pl.LazyFrame:
        """A row for each game and seat, in order. Every shard's checksum is checked first."""
        whole = self.stored_shards.shards
        unreadable = (shard for shard in whole if self.folder.read_shard(shard) is None)
        if damaged := self.stored_shards.damaged or list(unreadable):
            raise StoreError(
                f"Shard {damaged[0]} of {self.name!r} is damaged or missing. `alea resume` plays it again."
            )
        return self.by_seat(shards.scan([self.folder.shard_path(shard) for shard in whole], self.seat_count))

    def by_seat(self, games: pl.LazyFrame) -> pl.LazyFrame:
        """From the rows of shards."""
        seats, winners = range(self.seat_count), pl.col("winners").cast(pl.Int64)
        per_seat = {
            name: pl.concat_list(f"{name}_{seat}" for seat in seats) for name in ("bot", "score", "fault")
        }
        return (
            games.select("game", "deal", "rounds", "winners", seat=pl.lit(list(seats)), **per_seat)
            .explode("seat", *per_seat)
            .select(
                "game",
                "deal",
                "seat",
                bot=pl.col("bot").replace_strict(dict(enumerate(self.names)), return_dtype=pl.String),
                score=pl.col("score").cast(pl.Int64),
                win=(winners // 2 ** pl.col("seat") % 2) / winners.bitwise_count_ones().clip(1),
                rounds=pl.col("rounds").cast(pl.Int64),
                fault=pl.col("fault") > 0,
                fault_kind=_fault_label("fault"),
            )
        )


def _fault_label(column: str) -> pl.Expr:
    labels = {int(kind): kind.label for kind in FaultKind}
    return pl.col(column).replace_strict(labels, default=None, return_dtype=pl.String)
