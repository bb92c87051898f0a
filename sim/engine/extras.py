"""A named tuple with one more attribute. A view's tuple can so gain a field, and still unpack as it did."""

from typing import Any, ClassVar, Self, TypeVar

Extended = TypeVar("Extended", bound="HasExtra")


class HasExtra:
    """Comes before a named tuple among a class's bases. The extra's default is a class attribute."""

    _extra: ClassVar[str]  # its name

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"cannot set {name}: a view is read-only")

    def _replace(self, **changes: Any) -> Self:
        extra = changes.pop(self._extra, getattr(self, self._extra))
        return with_extra(super()._replace(**changes), extra)  # type: ignore[misc]


def with_extra(fresh: Extended, extra: Any) -> Extended:
    """Compilable: see `jit.extras`."""
    vars(fresh)[fresh._extra] = extra
    return fresh


def named_values(record: Any) -> dict[str, Any]:
    """Of any named tuple: its fields, and its extra if it has one."""
    names = (*record._fields, record._extra) if isinstance(record, HasExtra) else record._fields  # type: ignore[attr-defined]
    return {name: getattr(record, name) for name in names}
