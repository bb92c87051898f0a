"""Outside the service: the command that diagnoses a run's bot."""

import contextlib

from dashboard import parts
from sim.for_pages.common import AleaError
from sim.for_pages.diagnoses import asking, command_in
from sim.for_pages.results import BotVersion, Registry, Results, suffix


def show(results: Results, bot: BotVersion) -> None:
    if asking.has_coach(bot.game) and (name := _name(results, bot)):
        table = "--game", bot.game, "--players", results.manifest.players
        rules = " under the usual rules" if results.manifest.changed_rules else ""
        parts.caption(f"To find out which kinds of decision cost it most{rules}:")
        parts.copyable(command_in(results.folder.store, "diagnose", name, *table))


def _name(results: Results, bot: BotVersion) -> str:
    """Empty for a bot from a file, which may have moved or changed since."""
    if bot.builtin:
        return bot.name + suffix(bot.params)
    with contextlib.suppress(AleaError):  # the list of versions explains it
        if bot in (entry.bot for entry in Registry(results.folder.store).versions()):
            return f"{bot.label}@{bot.short_version}"
    return ""
