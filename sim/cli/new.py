"""The command that starts a bot."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sim.cli import flags
from sim.cli.output import print_json, say
from sim.declare import Form
from sim.errors import InvalidOptionError


def new(
    game: flags.Game,
    file: Annotated[Path, Argument(metavar="FILE", help="Such as wary.py. The bot is named after it.")],
    compiled: Annotated[bool, Option("--compiled", help="A bot that numba compiles.")] = False,
    batch: Annotated[bool, Option("--batch", help="A bot that decides for many games at once.")] = False,
    as_class: Annotated[bool, Option("--class", help="A bot that remembers its game.")] = False,
    as_json: flags.Json = False,
) -> None:
    """Write a working bot to start from."""
    from sim.players.templates import write_bot

    flagged: dict[Form, bool] = {"compiled": compiled, "batch": batch, "class": as_class}
    form, *others = [form for form, is_given in flagged.items() if is_given] or ["plain"]
    if others:
        raise InvalidOptionError(
            f"A bot cannot be both {form} and {others[0]}. Remove --{form} or --{others[0]}."
        )
    written = write_bot(game, file, form)
    if as_json:
        print_json({"game": game, "name": written.name, "form": form, "file": str(written.file)})
        return
    path = str(written.path)
    path = shlex.quote(f"./{path}" if path.startswith("-") else path)
    say(f"Wrote {written.file}: the {form} bot {written.name}, for {game}. Edit it, then:")
    say(f"  alea check {path}")
    say(f"  alea duel {game} {path} random")
    say(f"  alea diagnose {path}")
    say(f"  alea submit {path}")
