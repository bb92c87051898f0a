"""The functions that a `Game` may leave out."""

from typing import Any

from sim.engine.compilable import compilable
from sim.errors import AleaError


@compilable
def rounds(state: Any) -> int:
    return state.round


@compilable
def ending(state: Any) -> int:
    return 0


@compilable
def imagine(state: Any, rules: Any, key: int) -> None:
    raise AleaError("This game has no `imagine`, so its states cannot be sampled. Decide from the view.")


def batch_views(rows: Any, rules: Any) -> Any:
    raise AleaError("This game has no `batch_views`. Give it that function: see docs/adding-a-game.md.")
