"""The commands that check, register and compare bots."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from typer import Argument, Exit, Option

from sim.cli import CHECK_FAILED, flags
from sim.cli.output import print_json, print_table, say, status_line, warn
from sim.errors import InvalidOptionError, as_flag
from sim.parameters import suffix
from sim.store import Store
from sim.studies.check.request import CheckRequest
from sim.studies.duel.request import DuelRequest
from sim.tournament.requests import HOW_TO_NAME_A_BOT, TimedRequest, WorkersRequest

Bot = Annotated[str, Argument(metavar="BOT", help=HOW_TO_NAME_A_BOT)]
OfGame = Annotated[str | None, flags.flag_for(CheckRequest, "game")]


@flags.from_requests
def check(request: CheckRequest, results: flags.Results = None, as_json: flags.Json = False) -> None:
    """Try bots at every table size, and show their faults and their speed."""
    from sim.cli.show import show
    from sim.reports import check as report
    from sim.studies.check.checking import run_check
    from sim.studies.check.result import Check

    def on_checked(checks: list[Check]) -> None:
        status.close()
        if not as_json:
            show(report.about_checks(checks))
        status.enter_context(status_line("Trying it with compiled=True"))

    with contextlib.ExitStack() as status:
        checks = run_check(
            request, Store.named(results), status.enter_context(_checking()), on_checked, as_flag
        )
    if as_json:
        print_json(report.as_json(checks))
    else:
        show(report.about_compiling(checks[0].if_compiled))
    if error := report.load_error(checks):
        raise error
    if not all(each.passed for each in checks):
        raise Exit(CHECK_FAILED)


@contextlib.contextmanager
def _checking() -> Iterator[Callable[[str, int, int], None]]:
    from sim.players.confine import confinement_gap

    if gap := confinement_gap():
        warn(gap)
    with status_line("Loading") as show:
        yield lambda name, done, total: show(f"Checking {name}: table {done + 1} of {total}")


@flags.from_requests
def submit(
    name: Bot,
    limits: TimedRequest,
    author: Annotated[str | None, Option(metavar="NAME", help="Default: your login name.")] = None,
    description: Annotated[str | None, Option(metavar="TEXT", help="Default: from the docstring.")] = None,
    game: OfGame = None,
    server: Annotated[str | None, Option(metavar="URL", help="Submit to this `alea serve`.")] = None,
    token: Annotated[
        str | None, Option("--token", metavar="TOKEN", envvar="ALEA_TOKEN", help="For --server.")
    ] = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Check a bot, and register it as a version that never changes."""
    details = {"author": author, "description": description, "game": game}
    if server is not None:
        from sim.cli.remote import Server
        from sim.cli.show_receipt import submit_to

        if results is not None or limits != TimedRequest():
            raise InvalidOptionError(
                "The service has its own store and limits. Remove --results and --move-time."
            )
        return submit_to(Server(server, token), name, details, as_json)

    from sim.cli.show import show
    from sim.reports.check import about_check
    from sim.studies.check import registering

    store = Store.named(results)
    with _checking() as on_table:
        bot, outcome, checked = registering.submit(
            name, store, move_time=limits.move_time, on_table=on_table, **details
        )
    full = f"{bot.name}@{bot.short_version}{suffix(bot.params)}"
    handle = None
    if outcome != "refused":
        handle = next(each.handle for each in registering.list_bots(store, bot.game, True) if each.bot == bot)
    if as_json:
        findings = checked.model_dump(mode="json") if checked else None
        print_json(
            {"outcome": outcome, "store": str(store), **bot.model_dump(), "handle": handle, "check": findings}
        )
    else:
        if checked:
            show(about_check(checked, with_tables=False))
            say()
        sentences = {
            "registered": f"Registered {full} by {bot.author} in {store}.",
            "restored": f"{full} by {bot.author} is the current version again in {store}.",
            "unchanged": f"{full} by {bot.author} is already registered in {store}. Nothing changed.",
            "refused": f"{bot.name} was not registered in {store}. Fix its failures, and submit it again.",
        }
        say(sentences[outcome], "bold")
        if handle not in (None, bot.name):
            say(f"Another bot is called {bot.name} too, so name this one {handle}.")
    if outcome == "refused":
        raise Exit(CHECK_FAILED)


def bots(
    game: OfGame = None,
    versions: Annotated[bool, Option("--versions", help="Also earlier versions and retired bots.")] = False,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """List the built-in and the registered bots."""
    from sim.players.loaded import damaged
    from sim.store.registry import Registry
    from sim.studies.check.registering import list_bots

    store = Store.named(results)
    listed = list_bots(store, game, versions)
    for bot in Registry(store).damaged(game):
        warn(f"Warning: {damaged(bot, store.bots)}")
    if as_json:
        rows: list[dict[str, Any]] = [
            {**bot.model_dump(), "state": state, "handle": handle, "submitted": when and when.isoformat()}
            for bot, state, handle, when in listed
        ]
        print_json({"store": str(store), "bots": rows})
        return
    print_table(
        ["Game", "Bot", "Version", "Parameters", "Author", "Submitted", "State", "Description"],
        [
            [
                *(bot.game, handle, bot.short_version, suffix(bot.params), bot.author or "(built in)"),
                f"{when.astimezone():%Y-%m-%d %H:%M}" if when and versions else "",
                state if when and versions else "",
                bot.description,
            ]
            for bot, state, handle, when in listed
        ],
    )
    say(f"\nRegistered bots are kept in {store}. Add one with `alea submit`.", "dim")


def retire(
    name: Annotated[str, Argument(metavar="NAME", help="NAME or AUTHOR/NAME, from `alea bots`.")],
    game: OfGame = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Remove a registered bot from `--bots all`. Its versions and results stay."""
    from sim.studies.check import registering

    store = Store.named(results)
    bot, has_changed = registering.retire(name, store, game)
    if as_json:
        outcome = "retired" if has_changed else "unchanged"
        print_json({"outcome": outcome, "store": str(store), **bot.model_dump()})
    elif has_changed:
        say(f"Retired {bot.name} by {bot.author} in {store}. It still plays as {name}@{bot.short_version}.")
    else:
        say(f"{bot.name} by {bot.author} has already retired in {store}. Nothing changed.")


@flags.from_requests
def duel(
    request: DuelRequest, where: WorkersRequest, results: flags.Results = None, as_json: flags.Json = False
) -> None:
    """Play two bots on paired deals until it is clear which is better. Nothing is stored."""
    with status_line("Loading") as show:
        from sim.players.hosts.early import prepare_hosts

        prepare_hosts([request.a, request.b])
        from sim.cli.show import show_result
        from sim.reports import duel as report
        from sim.studies.duel.plan import plan_duel
        from sim.studies.duel.playing import play_duel
        from sim.studies.duel.result import Duel
        from sim.tournament.runner import PlayContext

        plan, standing = plan_duel(request, Store.named(results)), ""

        def on_standing(so_far: Duel) -> None:
            nonlocal standing
            pair = f"{so_far.a.name} against {so_far.b.name}"
            standing = f"{pair}: {report.lead(so_far)} after {so_far.games:,} games"
            show(standing)

        try:
            result = play_duel(plan, PlayContext(where.workers, where.address, on_note=warn), on_standing)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(f"Stopped. {standing}." if standing else "") from None
    show_result(report, result, as_json)
