"""The commands that end in the browser."""

import contextlib
import sys
from typing import Annotated

from typer import Option

from sim.cli import flags
from sim.cli.launcher import DEFAULT_PORT, open_port, serve, url_of
from sim.cli.output import print_json, say, warn
from sim.cli.serving import run_service
from sim.store import Store

Port = Annotated[int, Option(metavar="N", help="The dashboard's port, on this machine only.")]


def dashboard(port: Port = DEFAULT_PORT, results: flags.Results = None) -> None:
    """Show the stored runs in the browser. It changes nothing."""
    from sim.service.access import needs_tokens
    from sim.service.settings import Settings

    settings = Settings(store=Store.named(results))
    needs_tokens(settings)  # damaged records are told of here, rather than on every page
    with open_port(port) as listener:
        serve(settings, listener, lambda: _announce(url_of(listener)))


def demo(
    no_dashboard: Annotated[bool, Option("--no-dashboard", help="Stop after the reports.")] = False,
    port: Port = DEFAULT_PORT,
    games: Annotated[str, Option(metavar="N", help="Of each game; as 50000, 1e6 or 1M.")] = "1M",
    workers: flags.Workers = None,
    results: flags.Results = None,
    as_json: flags.Json = False,
) -> None:
    """Play a million games of each game between built-in bots, then serve as `alea serve`."""
    store = Store.named(results)
    # The port is held from the start, so that nobody waits for the games only to find it taken.
    with contextlib.ExitStack() as held:
        listener = None if no_dashboard else held.enter_context(open_port(port))
        from sim.cli.demo import play_demo
        from sim.reports import run
        from sim.service.jobs import supervisor
        from sim.service.settings import Settings

        settings = Settings(store=store, workers=workers)
        if listener:
            supervisor.check_is_free(store)
        played = play_demo(store, games, workers, quiet=as_json)
        url = url_of(listener) if listener else None

        def finish() -> None:
            if as_json:
                print_json({"runs": [run.as_json(each) for each in played], "dashboard": url})
            if url:
                _announce(url, aside=as_json)

        if listener:
            run_service(settings, listener, finish)
        else:
            finish()


def _announce(url: str, aside: bool = False) -> None:
    sys.stdout.flush()
    (warn if aside else say)(f"The dashboard is at {url} (Ctrl-C stops it)", "bold")
