"""Why a bot cannot be compiled, in its author's terms."""

from collections.abc import Iterable
from typing import NamedTuple


class Refusal(NamedTuple):
    file: str
    line: int
    cause: str
    rewrite: str


class CannotCompileError(Exception):
    def __init__(self, refusals: Iterable[Refusal]) -> None:
        super().__init__()
        self.refusals = sorted(set(refusals))
