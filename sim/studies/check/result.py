"""What a check finds, as plain data."""

from typing import Any, Literal

from pydantic import BaseModel, computed_field

from sim.store.manifest import BotVersion

Severity = Literal["failure", "warning", "note"]


class CheckFinding(BaseModel):
    severity: Severity
    kind: str  # a fault's kind, or one of those in docs/commands.md
    message: str
    advice: str = ""
    count: int = 1
    tables: list[str] = []  # where it happened; the example is from the first
    traceback: str = ""
    position: str = ""
    legal: list[str] = []


class TableResult(BaseModel):
    name: str
    players: int
    rules: dict[str, Any]  # those that differ from the defaults
    games: int
    decisions: int
    faults: int
    seconds_a_decision: float | None
    asked_again: int  # decisions that a new process repeated
    compared_with_plain: int
    seconds_to_import: float = 0.0


class IfCompiled(BaseModel):
    """What `compiled=True` would do for a plain bot. Only `same_moves` comes with numbers."""

    outcome: Literal["same_moves", "differs", "refused", "unfinished"]
    compared: int = 0  # positions
    speed_up: float | None = None  # of a decision, with its 95% interval
    speed_up_low: float | None = None
    speed_up_high: float | None = None
    timings: int = 0
    decisions_a_timing: int = 0


class Check(BaseModel):
    name: str
    bot: BotVersion | None = None  # None if it does not load
    tables: list[TableResult] = []
    findings: list[CheckFinding] = []
    printed: str = ""
    if_compiled: IfCompiled | None = None  # None if that was not tried

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def failures(self) -> list[CheckFinding]:
        return [finding for finding in self.findings if finding.severity == "failure"]
