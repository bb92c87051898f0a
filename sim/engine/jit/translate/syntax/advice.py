"""What to write in place of the things that cannot be translated."""

import ast
import enum
import inspect
from typing import Any

# The cause and the rewrite.
STATEMENTS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Import: ("an import must be at the top of the file, not in a function", "Move it there"),
    ast.ClassDef: ("a class cannot be defined in a function", "Make it a NamedTuple at the top of the file"),
    ast.Global: (
        "compiled code cannot change a global variable",
        "Keep nothing between calls: read the past from `view.history`",
    ),
    ast.Nonlocal: ("compiled code has no `nonlocal`", "Return the new value from the inner function"),
    ast.With: (
        "compiled code has no `with`",
        "Do this at the top of the file, and keep the result in a global",
    ),
    ast.Try: (
        "compiled code cannot catch exceptions",
        "Test first, as in `if key in table:`, or use `default=` or `.get`",
    ),
    ast.Yield: ("compiled code has no `yield`", "Append the items to a list, and return that"),
    ast.AsyncFunctionDef: ("compiled code has no `async`", "Write an ordinary function"),
}
STATEMENTS |= {
    ast.ImportFrom: STATEMENTS[ast.Import],
    ast.TryStar: STATEMENTS[ast.Try],
    ast.YieldFrom: STATEMENTS[ast.Yield],
}
REFUSED_BY_NUMBA = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.Global, ast.AsyncFunctionDef)
PATTERN = "compiled code can match only plain values", "Use `if` and `elif`"
LOOSE_GENERATOR = (
    "a generator must be used up in one place, by a `for` or by a function such as `sum` or `max`",
    "Make it a list, with square brackets or `list(...)`",
)
LOOSE_FUNCTION = (
    "an inner function can only be called, or be given to another function",
    "Define it once, under a name of its own, and choose between the calls with `if`",
)
ESCAPING_NAME = "this `:=` sets a name that is used outside its comprehension", "Write a `for` loop"
VARYING_DEFAULT = "an inner function's default must be a constant", "Use the variable itself in the function"
INNER_DECORATOR = "an inner function cannot have a decorator", "Remove the decorator"
MANY_KEYWORDS = "compiled code has no `**` in calls or parameters", "Name each argument"
CHANGED_ATTRIBUTE = (
    "compiled code cannot change an attribute",
    "Keep the value in a variable, a list or a dict",
)
NO_SOURCE = "Define it with `def` in a file or a notebook cell. If you edited its file, import it again"
NO_STATE = "Make it inside the function. A compiled bot needs no cache, and must keep nothing between calls"

_BY_MODULE = {
    "random": "Use `rng.random`, `rng.randrange`, `rng.choice` or `rng.shuffle`",
    "time": "Remove it. To limit thinking, stop after a fixed number of steps",
    "copy": "Use the value's own `.copy()`",
    "statistics": "Work it out from `sum` and `len`",
    "logging": "Use `print`",
    "heapq": "Use `sorted` or `min`",
    "collections": "Use a list or a dict",
    "io": "Read the file at the top of the bot's file, and keep its numbers in a global",
    "sim": "Call it only from a test, or remove the call",
    "numpy": "Write it as a loop",
    "itertools": "Write it as a loop",
}
_BY_NAME = {
    "defaultdict": "Give it `int`, `float` or `list`, or use a dict and `.get`",
    "fsum": "Use `sum`",
    "getattr": "Write the attribute after a dot",
    "partial": "Use a lambda",
}


def for_unknown(name: str, value: Any) -> tuple[str, str]:
    """For a global that compiled code can neither call nor hold."""
    module = str(getattr(value, "__module__", "")).strip("_").partition(".")[0]
    owner = getattr(value, "__self__", None)
    module = module if owner is None or inspect.ismodule(owner) else type(owner).__module__
    if rewrite := _BY_NAME.get(str(getattr(value, "__name__", ""))) or _BY_MODULE.get(module):
        return f"compiled code has no `{name}`", rewrite
    if isinstance(value, enum.EnumType):
        return f"compiled code cannot look up a member of `{name}`", "Use a dict from values to members"
    if inspect.isclass(value) and module != "builtins":
        rewrite = "Make the class a NamedTuple, and its methods functions"
        return f"compiled code cannot make a `{name}`", rewrite
    if callable(value):
        return f"compiled code has no `{name}`", "Do without it, or write it as a function of your own"
    cause = f"`{name}` is an object of the class `{type(value).__name__}`, which compiled code cannot hold"
    otherwise = "Keep its values in a frozen dataclass, a dict or an array"
    return cause, _BY_MODULE.get(type(value).__module__, otherwise)
