"""Rule options: checked once where they enter, then handed to the rules as a record."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo

from sim.errors import InvalidOptionError, unknown


def rule_name(typed: str) -> str:
    """A user may type it in any letter case, with dashes or underscores."""
    return typed.strip().lower().replace("-", "_")


class GameOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """From what a user typed."""
        values = {rule_name(name): value for name, value in given.items()}
        for name in values:
            if name not in cls.model_fields:
                raise unknown("rule", name, cls.model_fields)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem["msg"].removeprefix("Value error, ").replace("Input should be", "it must be")
            if not problem["loc"]:
                raise InvalidOptionError(cause) from None
            name = str(problem["loc"][0])
            raise InvalidOptionError(f"Rule {name} cannot be {values.get(name)!r}: {cause}.") from None

    @classmethod
    def rule_fields(cls) -> dict[str, FieldInfo]:
        """Without the options that only say how to read a file, which no run stores."""
        return {name: field for name, field in cls.model_fields.items() if not field.exclude}

    def record(self, players: int) -> np.ndarray:
        """One item of the game's `rules_dtype`. Raises `AleaError` where the options do not fit the table."""
        raise NotImplementedError

    def most_moves(self, players: int) -> int:
        """A bound on the moves of one game, forced ones included."""
        raise NotImplementedError

    def shown(self) -> dict[str, Any]:
        """Each option as a user would type it."""
        return self.model_dump()

    def changed(self) -> dict[str, Any]:
        defaults, shown = type(self)(), self.shown()
        return {name: shown[name] for name in shown if getattr(self, name) != getattr(defaults, name)}

    def files(self) -> dict[str, bytes]:
        """Copies of what the options were read from, by file name."""
        return {}

    def caveats(self) -> list[str]:
        """What a reader of results under these options should know."""
        return []
