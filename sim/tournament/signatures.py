"""Turns a function that takes requests into one that takes their options, as commands and Python calls do."""

import functools
import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any, TypeVar

from pydantic.fields import FieldInfo

from sim.tournament.requests import Request

T = TypeVar("T")


def taking_options(
    function: Callable[..., T],
    parameter_for: Callable[[str, FieldInfo], Parameter],
    order: Callable[[Parameter], int],
    value_of: Callable[[str, FieldInfo, Any], Any] = lambda name, field, value: value,
) -> Callable[..., T]:
    """`value_of` turns what was given for a parameter into the option's value."""
    own = inspect.signature(function)
    kinds = {
        name: parameter.annotation
        for name, parameter in own.parameters.items()
        if inspect.isclass(parameter.annotation) and issubclass(parameter.annotation, Request)
    }
    parameters = [parameter_for(*each) for kind in kinds.values() for each in kind.model_fields.items()]
    others = [each for name, each in own.parameters.items() if name not in kinds]
    parameters += [each.replace(kind=Parameter.KEYWORD_ONLY) for each in others]
    signature = own.replace(parameters=sorted(parameters, key=order))

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> T:
        given = signature.bind(*arguments, **keywords).arguments
        for parameter, kind in kinds.items():
            fields = {name: field for name, field in kind.model_fields.items() if name in given}
            options = {name: value_of(name, field, given.pop(name)) for name, field in fields.items()}
            given[parameter] = kind(**options)
        return function(**given)

    call.__signature__ = signature  # type: ignore[attr-defined]
    call.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    return call


def from_requests(*positional: str) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """For Python: these options may be given by their place, and the others by keyword."""
    explanations: list[str] = []

    def parameter_for(name: str, field: FieldInfo) -> Parameter:
        kind = Parameter.POSITIONAL_OR_KEYWORD if name in positional else Parameter.KEYWORD_ONLY
        default = Parameter.empty if field.is_required() else field.default
        explanations.append(f"{name}: {field.description}")
        return Parameter(name, kind, default=default)

    def place(parameter: Parameter) -> int:
        return [*positional, parameter.name].index(parameter.name)

    def decorate(function: Callable[..., T]) -> Callable[..., T]:
        call = taking_options(function, parameter_for, place)
        call.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *explanations])
        return call

    return decorate
