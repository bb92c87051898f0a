"""The versions of a bot that a store knows, from its registry and its runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sim.store.manifest import BotVersion, Manifest
from sim.store.registry import Registration


@dataclass
class Version:
    bot: BotVersion
    first_seen: datetime
    standing: str = ""  # in the registry: "current", "replaced" or "retired"
    runs: list[tuple[str, str]] = field(default_factory=list)  # newest first, with its label in each


def versions_of(
    bot: BotVersion, registered: Iterable[Registration], runs: Mapping[str, Manifest]
) -> list[Version]:
    """Newest first. A name belongs to its author; a file that was never submitted has none, and fits any."""

    def is_kin(other: BotVersion) -> bool:
        is_namesake = (other.game, other.name, other.builtin) == (bot.game, bot.name, bot.builtin)
        return is_namesake and (other.author == bot.author or "" in (other.author, bot.author))

    found: dict[str, Version] = {}
    entries = [entry for entry in registered if is_kin(entry.bot)]
    latest = {entry.identity: entry for entry in entries}
    for entry in entries:
        standing = "current" if entry is latest[entry.identity] else "replaced"
        found[entry.bot.version] = Version(
            entry.bot, entry.submitted, "retired" if entry.retired else standing
        )
    for name, manifest in sorted(runs.items(), key=lambda run: run[1].created, reverse=True):
        for other, label in zip(manifest.bots, manifest.labels, strict=True):
            if is_kin(other):
                version = found.setdefault(other.version, Version(other, manifest.created))
                version.first_seen = min(version.first_seen, manifest.created)
                version.runs.append((name, label))
    return sorted(found.values(), key=lambda version: version.first_seen, reverse=True)
