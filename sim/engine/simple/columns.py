"""What a simple game keeps, as the engine's records and as a view."""

import keyword
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable
from sim.engine.game import layouts
from sim.engine.seats import per_seat
from sim.engine.sequence import Items, sequence
from sim.engine.view import Field, View
from sim.errors import AleaError

PER_SEAT: Literal["per seat"] = "per seat"
Size = int | Literal["per seat"]  # 1 is a number, and more a list of that many
_LONGEST_LIST = 1000
_TAKEN = (
    *("legal", "seat", "seats", "players", "round", "scores", "over"),
    *("key", "draws", "drawn_in", "rules", "as_dict"),
)


class Columns(NamedTuple):
    public: Mapping[str, Size]
    private: Mapping[str, Size]  # each seat has its own
    hidden: Mapping[str, Size]

    @property
    def secrets(self) -> dict[str, str]:
        return {f"own_{name}": name for name in self.private}

    def check(self, options: Iterable[str]) -> None:
        uses = Counter([*_TAKEN, *self.public, *self.private, *self.secrets, *self.hidden, *options])
        for name, count in uses.items():
            if not str(name).isidentifier() or keyword.iskeyword(name) or name.startswith("_"):
                raise AleaError(f"{name!r} cannot be a name. Use letters, digits and _, from a letter on.")
            if count > 1:
                cause = "is one that every game has already" if name in _TAKEN else "is used twice"
                raise AleaError(f"The name {name!r} {cause}. Choose another.")
        for name, size in (*self.public.items(), *self.private.items(), *self.hidden.items()):
            if size != PER_SEAT and not (isinstance(size, int) and 1 <= size <= _LONGEST_LIST):
                raise AleaError(
                    f"The size of {name!r} cannot be {size!r}. Give 1 for a number, PER_SEAT for a number "
                    f"for each seat, or the length of a list, up to {_LONGEST_LIST}."
                )

    def dtypes(self, seats: int) -> tuple[np.dtype, np.dtype]:
        """Of the row, and of the state."""

        def column(name: str, size: Size, *outer: int) -> tuple[str, type, tuple[int, ...]]:
            return name, np.int32, (*outer, *((seats,) if size == PER_SEAT else () if size == 1 else (size,)))

        public: dict[str, Size] = {"round": 1, "over": 1, "scores": PER_SEAT, **self.public}
        row = [column(*each) for each in public.items()]
        row += [column(own, self.private[name]) for own, name in self.secrets.items()]
        hidden = [column(*each) for each in {"draws": 1, "drawn_in": 1, **self.hidden}.items()]
        hidden += [column(*each, seats) for each in self.private.items()]
        return layouts(row, [("key", np.uint64), *hidden])

    def view(self, options: Iterable[str]) -> type[View]:
        fields: dict[str, Field[Any]] = {"legal": Field(_legal), "round": _field("round", 1)}
        fields["scores"] = _field("scores", PER_SEAT)
        fields |= {name: _field(own, self.private[name]) for own, name in self.secrets.items()}
        fields |= {name: _field(name, size) for name, size in self.public.items()}
        fields |= {name: Field(_option_reader(name)) for name in options}
        return type("View", (View,), {"__slots__": (), **fields})


def _legal(legal: int) -> Items[int]:
    return bits.members(legal)


def _number(number: int) -> int:
    return number


@compilable
def _item(items: Any, index: int) -> int:
    return items[index] + 0  # adding widens a compiled 32-bit number


def _list(items: Any) -> Items[int]:
    return sequence(_item, items, len(items))


def _field(column: str, size: Size) -> Field[Any]:
    if size == PER_SEAT:
        return Field(per_seat, (column, "seat", "seats"))
    return Field(_number, (column,)) if size == 1 else Field(_list, (column,))


def _option_reader(name: str) -> Callable[[Any], int]:
    def read(rules: Any) -> int:
        return getattr(rules, name) + 0

    read.__qualname__ = f"read_option_{name}"  # see `machine_code.renamed`
    return read
