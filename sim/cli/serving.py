"""`alea serve`."""

import math
import socket
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Option

from sim.cli import flags, launcher
from sim.cli.output import say, warn
from sim.errors import InvalidOptionError
from sim.store import Store

if TYPE_CHECKING:
    from sim.service.settings import Settings


def serve(
    host: Annotated[
        str, Option(metavar="H", help="The address to listen on. Any but 127.0.0.1 requires tokens.")
    ] = launcher.LOOPBACK,
    port: Annotated[int, Option(metavar="N")] = launcher.DEFAULT_PORT,
    workers: flags.Workers = None,
    address: flags.Address = None,
    mean_time: Annotated[
        float, Option(metavar="SECONDS", help="Disqualify a bot whose decisions take longer on average.")
    ] = 0.001,
    placement_games: Annotated[str, Option(metavar="N", help="Per new version, on each ladder.")] = "6000",
    submissions_an_hour: Annotated[int, Option(metavar="N", min=1, help="For each author.")] = 20,
    most_games: Annotated[str, Option(metavar="N", help="In a job that is launched from a page.")] = "20M",
    results: flags.Results = None,
) -> None:
    """Serve the dashboard, take submissions, keep the ladders current and play queued jobs."""
    from sim.service.settings import Settings
    from sim.tournament.requests import parse_games
    from sim.workers.opening import check_worker_count

    check_worker_count(workers, address)
    if not 0 < mean_time < math.inf:
        raise InvalidOptionError(f"--mean-time cannot be {mean_time:g}. Give a number of seconds above 0.")
    limits = {"placement_games": placement_games, "most_games": most_games}
    games = {name: parse_games(value, name) for name, value in limits.items()}
    with launcher.open_port(port, host) as listener:
        settings = Settings(
            store=Store.named(results),
            is_on_loopback=launcher.is_on_loopback(listener),
            workers=workers,
            address=address,
            mean_time=mean_time,
            submissions_an_hour=submissions_an_hour,
            placement_games=games["placement_games"],
            most_games=games["most_games"],
        )

        def announce() -> None:
            say(f"The service is at {launcher.url_of(listener)} (Ctrl-C stops it)", "bold")
            sys.stdout.flush()

        run_service(settings, listener, announce)


def run_service(settings: "Settings", listener: socket.socket, on_ready: Callable[[], None]) -> NoReturn:
    from sim.service.jobs import supervisor

    with supervisor.holding(settings.store):
        _warn_of_gaps(settings)
        with supervisor.running(settings):
            launcher.serve(settings, listener, on_ready, is_service=True)


def _warn_of_gaps(settings: "Settings") -> None:
    from sim.service import access
    from sim.service.submissions import receipts

    if refusal := receipts.refusal_of_uploads():
        warn(refusal)
    if access.needs_tokens(settings) and not access.has_organiser(settings.store):
        warn("This service requires tokens, and no organiser has one. Run: alea invite NAME --organiser")
    if not settings.is_on_loopback:
        warn("Tokens cross the network unencrypted. docs/servers.md shows how to add HTTPS with a proxy.")
