"""The list of commands. Each imports what it needs when it is called, so that all start quickly."""

from typing import Annotated

import typer

from sim import bundled
from sim.cli import (
    authors,
    contest,
    diagnose,
    invite,
    new,
    own_game,
    replay,
    runs,
    serving,
    tune_bot,
    upkeep,
    web,
    what_if,
)
from sim.errors import InvalidOptionError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"alea {bundled.fingerprint()}")
        raise typer.Exit


@app.callback()
def alea(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Seeded tournaments between bots for 12 Chip Trick (chip-trick) and 216. Start with `alea demo`."""


for _command in (
    *(web.demo, web.dashboard, serving.serve, runs.run, runs.resume, runs.runs, runs.report, runs.export),
    *(what_if.balance, what_if.sweep, what_if.find_rules, what_if.tune),
    *(own_game.new_game, own_game.check_game),
    *(new.new, authors.check, authors.duel, authors.submit, authors.bots, authors.retire),
    diagnose.diagnose,
    tune_bot.tune_bot,
    *(invite.invite, upkeep.backup, upkeep.doctor),
):
    app.command()(_command)
app.add_typer(contest.app, name="contest")
# So that a negative index is told the range, rather than "no such option".
app.command(context_settings={"ignore_unknown_options": True})(replay.replay)


def dispatch(arguments: list[str]) -> int:
    """Run a command and give its exit status. typer's own `main` would swallow an interrupt's message."""
    command = typer.main.get_command(app)
    try:
        with command.make_context("alea", arguments or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as done:
        return done.exit_code
    except typer.TyperException as error:
        where = getattr(error, "ctx", None)
        cause = " ".join(error.format_message().split())
        cause += "" if cause.endswith((".", "?", "?)")) else "."
        raise InvalidOptionError(f"{cause} See `{where.command_path if where else 'alea'} --help`.") from None
    return 0
