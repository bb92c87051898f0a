"""A run's summary: integer counts that add up over shards, in any order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from sim.engine.tallies import lost_leads
from sim.engine.tallies.tally import SUMS

EXAMPLES_KEPT = 5
WORST_LOSS, LOST_LEAD, FAULT, OUTPUT = "worst loss", "lost lead", "fault", "output"

COUNTS = {"measure": pl.String, **dict.fromkeys(("a", "b", *SUMS), pl.Int64)}
EXAMPLES = {
    "reason": pl.String,
    **dict.fromkeys(("bot", "game", "seat", "margin"), pl.Int64),
    **dict.fromkeys(("kind", "message", "traceback"), pl.String),
    **dict.fromkeys(lost_leads.LOST_LEAD.names or (), pl.Int64),
}
CONDUCT = {"bot": pl.Int64, "what": pl.String, "amount": pl.Int64}

# What `conduct` counts. Unlike the rest of a summary, it may depend on the machine.
DECISIONS, THINKING_NS, LOST_PROCESSES = "decisions", "thinking_ns", "lost_processes"
MESSAGES = "messages"  # batches put to a bot's processes
LOADS, LOADING_NS = "loads", "loading_ns"  # how often the bot was imported, and for how long
OVERTIME_NS = "overtime_ns"  # thinking beyond the limit on its mean time; negative if within it
TOO_SLOW, UNSTEADY, CLOCK, GLOBAL_RANDOM = "too_slow", "unsteady", "clock", "global_random"
KEEPS_STATE = "keeps_state"


def lineup_columns(seats: int) -> tuple[list[str], list[str]]:
    """The keys and the sums. An era is the bit length of a deal's number, so each doubles the run."""
    crosses = [f"cross_{first}_{second}" for first in range(seats) for second in range(first, seats)]
    sums = ["deals", "games", *(f"wins_{place}" for place in range(seats)), *crosses]
    return ["era", *(f"bot_{place}" for place in range(seats))], sums


def _summed(frames: Sequence[pl.DataFrame], keys: list[str]) -> pl.DataFrame:
    return pl.concat(frames).group_by(keys).sum().sort(keys)


def summed_counts(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Of tallies over different deals."""
    return _summed(frames, ["measure", "a", "b"])


def most_telling(examples: pl.DataFrame) -> pl.DataFrame:
    """The first few of each reason and bot, in an order that leaves no ties."""
    largest_first = [-pl.col(name) for name in ("safety", "round", "margin")]
    ordered = examples.sort("reason", "bot", *largest_first, "game", "seat")
    return ordered.filter(pl.int_range(pl.len()).over("reason", "bot") < EXAMPLES_KEPT)


@dataclass(frozen=True)
class Summary:
    counts: pl.DataFrame  # tallies; see `sim.engine.tallies.tally`
    lineups: pl.DataFrame  # what `rate_lineups` needs
    examples: pl.DataFrame  # games worth a look
    conduct: pl.DataFrame
    digest: pl.DataFrame  # two sums of the games' hashes, modulo 2**64

    @classmethod
    def empty(cls, seats: int) -> Self:
        keys, sums = lineup_columns(seats)
        schemas = (COUNTS, dict.fromkeys(keys + sums, pl.Int64), EXAMPLES, CONDUCT)
        counts, lineups, examples, conduct = (pl.DataFrame(schema=schema) for schema in schemas)
        return cls(counts, lineups, examples, conduct, pl.DataFrame({"sum": [0, 0]}, {"sum": pl.UInt64}))

    @classmethod
    def stored(cls, tables: Mapping[str, pl.DataFrame]) -> Self:
        """An earlier release wrote fewer columns of `examples`."""
        examples = pl.concat([pl.DataFrame(schema=EXAMPLES), tables["examples"]], how="diagonal")
        return cls(**{**tables, "examples": examples})

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        lineup_keys = [name for name in parts[0].lineups.columns if name.startswith(("era", "bot_"))]
        examples = most_telling(pl.concat([part.examples for part in parts]))
        digest = [sum(lane) % 2**64 for lane in zip(*(part.digest["sum"] for part in parts), strict=True)]
        return cls(
            summed_counts([part.counts for part in parts]),
            _summed([part.lineups for part in parts], lineup_keys),
            examples,
            _summed([part.conduct for part in parts], ["bot", "what"]),
            pl.DataFrame({"sum": digest}, {"sum": pl.UInt64}),
        )

    @property
    def digest_text(self) -> str:
        return "".join(f"{lane:016x}" for lane in self.digest["sum"])

    def amounts(self, what: str) -> dict[int, int]:
        """One kind of conduct, by bot."""
        return dict(self.conduct.filter(pl.col("what") == what).select("bot", "amount").iter_rows())
