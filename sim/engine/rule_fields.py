"""A game's options, described for forms, checks and searches."""

from typing import Any, Literal, NamedTuple, get_args, get_origin

from sim.engine.game import Game


class Rule(NamedTuple):
    name: str
    takes: Literal["number", "choice", "file"]
    default: Any  # as a user would type it
    choices: tuple[str, ...] = ()
    least: Any = None
    most: Any = None
    explanation: str | None = None


def rules_of(game: Game) -> dict[str, Rule]:
    """An option of any other type than these may read its text as a path, so it takes only a file."""
    defaults, found = game.options().shown(), {}
    for name, field in game.options.rule_fields().items():
        if (number := field.annotation) in (int, float) and number:
            least, most = (
                next((number(getattr(each, bound)) for each in field.metadata if hasattr(each, bound)), None)
                for bound in ("ge", "le")
            )
            found[name] = Rule(name, "number", number(defaults[name]), (), least, most, field.description)
        elif field.annotation is bool or get_origin(field.annotation) is Literal:
            choices = get_args(field.annotation) or (False, True)
            found[name] = Rule(
                name, "choice", str(defaults[name]), tuple(map(str, choices)), explanation=field.description
            )
        else:
            found[name] = Rule(name, "file", defaults[name])
    return found
