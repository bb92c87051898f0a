"""How a bot's tuning ended."""

from pathlib import Path
from typing import NamedTuple

from sim.errors import AleaError
from sim.estimate import Estimate
from sim.parameters import Value, Values
from sim.studies.bot_tuning.effects import Effect
from sim.studies.bot_tuning.ranges import Range
from sim.tournament.trials.result import Conduct, Setting


class TunedParameter(NamedTuple):
    span: Range
    value: Value
    effect: Effect | None  # None where it was not measured

    @property
    def edge(self) -> Value | None:
        """The end of the range beyond which there may be better values."""
        matters = self.effect.matters if self.effect else "unclear"
        has_a_reason = matters == "yes" or (matters == "unclear" and self.value != self.span.start)
        return self.span.end_near(self.value) if has_a_reason else None


class Naming(NamedTuple):
    """How to name the bot with some values."""

    bot: str  # as it was typed, without values
    is_callable: bool
    values: Values


class BotTuning(NamedTuple):
    setting: Setting  # its bot 0 has only the faults of the confirmation
    searching: Conduct  # of the candidates before the confirmation
    parameters: list[TunedParameter]
    values: Values  # also those without a range that were set where the bot was named
    naming: Naming
    gain: Estimate  # over the bot as it was named; exactly 0 if no value has changed
    is_interrupted: bool
    out: Path | None = None  # where it was written
    write_error: AleaError | None = None

    @property
    def has_gained(self) -> bool:
        return self.gain.is_above(0)

    @property
    def has_changed(self) -> bool:
        return any(each.value != each.span.start for each in self.parameters)
