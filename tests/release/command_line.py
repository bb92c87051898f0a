"""The commands, with their arguments and flags."""

import typer

from sim.cli.app import app


def commands_of(application=app):
    return dict(_facts("alea", typer.main.get_command(application)))


def _facts(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    # A user types an argument's place, never its name.
    spellings = {f"<argument {place}>": each for place, each in enumerate(arguments, 1)}
    spellings |= {flag: each for each in options for flag in (*each.opts, *each.secondary_opts)}
    yield name, {"requires": [spelling for spelling, each in spellings.items() if each.required]}
    for spelling, each in spellings.items():
        is_switch = getattr(each, "is_flag", False)
        yield (
            f"{name} {spelling}",
            {
                "takes": "nothing" if is_switch else _kind_of_value(each),
                "repeats": each.multiple or each.nargs == -1,
                "default": bool(each.default) if is_switch else each.default,
            },
        )
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _facts(f"{name} {word}", subcommand)


def _kind_of_value(parameter):
    return {int: "integer", float: "number"}.get(parameter.type_descriptor.annotation, "text")
