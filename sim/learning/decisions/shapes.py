"""What a view's fields hold. numba works that out from their functions, so no game declares it."""

import functools
import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from numba import types

from sim.engine.game import Game
from sim.engine.jit import code_cache
from sim.engine.jit.extras import ExtendedTupleType
from sim.engine.jit.numba_internals import TypingError, cpu_target
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.views import ViewType
from sim.errors import AleaError

_SCALARS = {"int": pl.Int64, "float": pl.Float64, "bool": pl.Boolean, "text": pl.String, "none": pl.Null}
_KINDS = (
    (types.Boolean, "bool"),
    (types.Integer, "int"),
    (types.Float, "float"),
    (types.UnicodeType, "text"),
    (types.NoneType, "none"),
)


class Shape(NamedTuple):
    kind: str  # one of `_SCALARS`, or "optional", "list" or "struct"
    parts: dict[str, "Shape"]  # a struct's members, or else the one "item"

    @property
    def dtype(self) -> Any:
        inner = {name: part.dtype for name, part in self.parts.items()}
        if self.kind == "struct":
            return pl.Struct(inner)
        if self.kind == "list":
            return pl.List(inner["item"])
        return inner["item"] if self.kind == "optional" else _SCALARS[self.kind]


@functools.cache
def field_shapes(game: Game) -> dict[str, Shape]:
    """They are kept with the compiled code, since typing the fields takes seconds."""
    source = hashlib.sha256(Path(__file__).read_bytes() + game.stamp.encode())
    file = f"shapes_{source.hexdigest()[:12]}"
    if not (kept := code_cache.read(file)):
        kept = json.dumps({name: _shape_of_field(game, name) for name in game.view._fields}).encode()
        code_cache.write(file, kept)
    return {name: _from_json(*shape) for name, shape in json.loads(kept).items()}


def _from_json(kind: str, parts: dict[str, Any]) -> Shape:
    return Shape(kind, {name: _from_json(*part) for name, part in parts.items()})


def _shape_of_field(game: Game, name: str) -> Shape:
    cpu_target.target_context.refresh()
    try:
        return _shape_of(ViewType(game).reader(cpu_target.typing_context, name)[1].return_type)
    except TypingError as error:
        raise AleaError(
            f"The field `{name}` of {game.title}'s view cannot become a column. Its function must be "
            "compilable, and give numbers, text, None or tuples of them. See docs/adding-a-game.md."
        ) from error


def _shape_of(given: Any) -> Shape:
    kind, parts = parts_of(plain(given))
    return Shape(kind, {name: _shape_of(part) for name, part in parts.items()})


def plain(given: Any) -> Any:
    """The type of a constant's value, or of an enum's."""
    return types.unliteral(given.dtype if isinstance(given, types.EnumMember) else given)


def parts_of(given: Any) -> tuple[str, dict[str, Any]]:
    """Of a `plain` numba type: its kind of shape, and the types of its parts."""
    if isinstance(given, ExtendedTupleType):
        return "struct", given.members
    if isinstance(given, types.BaseNamedTuple):
        return "struct", dict(zip(given.fields, given.types, strict=True))
    if isinstance(given, types.Optional):
        return "optional", {"item": given.type}
    if isinstance(given, SequenceType) or (isinstance(given, types.Array) and given.ndim == 1):
        return "list", {"item": given.dtype}
    if isinstance(given, types.BaseTuple):
        items = [*map(plain, given.types)] or [types.int64]
        if common := cpu_target.typing_context.unify_types(*items):
            return "list", {"item": common}
    for numba_class, kind in _KINDS:
        if isinstance(given, numba_class):
            return kind, {}
    raise TypingError(f"no column can hold {given}")
