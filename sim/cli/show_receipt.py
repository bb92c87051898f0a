"""`alea submit --server`, in the terminal."""

import textwrap

from typer import Exit

from sim.cli import CHECK_FAILED
from sim.cli.output import print_json, say, status_line, warn
from sim.cli.remote import Server
from sim.cli.show import show as show_blocks
from sim.errors import BotLoadError
from sim.parameters import suffix
from sim.reports.check import about_check
from sim.service.contests import times

_OUTCOMES = {
    "registered": "is registered",
    "restored": "is the current version again",
    "unchanged": "was already registered",
    "refused": "was not registered. Fix its failures, and submit it again",
}


def submit_to(server: Server, name: str, details: dict[str, str | None], as_json: bool) -> None:
    if server.is_token_exposed:
        warn("Warning: without https, others on the network can read your token.")
    receipt, _, zone = server.submit(name, details)
    taken = f"Receipt {receipt.id}: {server.url} received {receipt.file_name} from {receipt.author}"
    taken += f" at {times.shown(receipt.received, zone)} (SHA-256 {receipt.digest[:16]})."
    (warn if as_json else say)(taken, "")
    try:
        with status_line("Waiting for the check") as show:
            receipt, notes, zone = server.checked(receipt.id, lambda: show("Waiting for the check"))
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"Stopped waiting. The result will be at {server.url}/submit.") from None
    if as_json:
        print_json({**receipt.model_dump(mode="json"), "notes": notes, "zone": zone, "server": server.url})
    if not receipt.bot:
        failures = receipt.check.failures if receipt.check else []
        causes = [f"{each.message}\n{textwrap.indent(each.traceback, '  ')}".rstrip() for each in failures]
        raise BotLoadError("\n".join(causes))
    if not as_json:
        if receipt.check:
            show_blocks(about_check(receipt.check, with_tables=False))
            say()
        full = f"{receipt.bot.name}@{receipt.bot.short_version}{suffix(receipt.bot.params)}"
        say(f"{full} {_OUTCOMES[receipt.outcome]}.", "bold")
        for note in notes:
            say(note)
        if receipt.is_accepted:
            say(f"Its rank will be at {server.url}/ladder.")
    if not receipt.is_accepted:
        raise Exit(CHECK_FAILED)
