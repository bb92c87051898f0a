"""How a duel stands or ended, as plain data and in words."""

from typing import Any

from pydantic import BaseModel, computed_field

from sim.stats.sequential import EQUAL_WITHIN, Verdict


class DuelSide(BaseModel):
    name: str
    version: str
    faults: int = 0  # seats forfeited
    fault_kinds: dict[str, int] = {}
    first_fault: str = ""
    traceback: str = ""
    disqualified: bool = False


class Duel(BaseModel):
    """The Elo figures are A's lead over B. An open bound is None."""

    game: str
    players: int
    rules: dict[str, Any]
    seed: str
    a: DuelSide
    b: DuelSide
    verdict: Verdict = "undecided"
    elo: float = 0.0
    elo_low: float | None = None
    elo_high: float | None = None
    games: int = 0
    deals: int = 0
    warnings: list[str] = []
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sentence(self) -> str:
        a, b, sample = self.a.name, self.b.name, f"({self.games:,} games on {self.deals:,} deals)"
        if out := [each.name for each in (self.a, self.b) if each.disqualified]:
            return f"Undecided: {' and '.join(out)} {'were' if out[1:] else 'was'} disqualified {sample}."
        if self.verdict == "equal":
            return f"{a} and {b} are equal to within {EQUAL_WITHIN:g} Elo: {self.lead()} {sample}."
        if self.verdict == "undecided":
            return f"Undecided: the lead of {a} over {b} is {self.lead()} {sample}."
        if self.elo_low is None or self.elo_high is None:
            size = f"at least {abs(self.elo_low or self.elo_high or 0):.0f}"
        else:
            size = self.lead().lstrip("+-").removesuffix(" Elo")
        return f"{a} is {size} Elo {self.verdict} than {b} {sample}."

    def lead(self) -> str:
        low, high = self.elo_low, self.elo_high
        if low is not None and high is not None:
            margin = max(high - self.elo, self.elo - low)
            digits = int(margin < 2)
            return f"{self.elo:+z.{digits}f} ± {margin:.{digits}f} Elo"
        if low is not None:
            return f"at least {low:+z.0f} Elo"
        return "unknown" if high is None else f"at most {high:+z.0f} Elo"
