"""What the reports of a diagnosis and of a bot's tuning share."""

import textwrap
from typing import Any

from sim.estimate import Estimate
from sim.games import get_game
from sim.phrases import Quantity, assigned, counted, listed
from sim.tournament.habits import why_not_repeatable
from sim.tournament.trials.result import Setting

_MOST_NAMED = 5


def elo(gain: Estimate) -> Quantity:
    """Such as "85 Elo (70 to 100)"."""
    return Quantity(gain, unit=" Elo", as_range=True)


def table(setting: Setting) -> str:
    manifest = setting.manifest
    rivals = [f"against {listed(manifest.labels[1:], _MOST_NAMED)}"] if manifest.labels[1:] else []
    players = counted(manifest.players, "player")
    return ", ".join([get_game(manifest.game).title, players, *assigned(manifest.changed_rules), *rivals])


def notes(setting: Setting) -> list[str]:
    played = f"{table(setting)}, seed {setting.manifest.seed}: {counted(setting.games, 'game')}"
    if setting.is_cut_short:
        return [
            played,
            "These are fewer games than usual, because the bots are slow. More give narrower ranges.",
        ]
    return [played]


def warnings(setting: Setting) -> list[str]:
    found = []
    for name, conduct in zip(setting.manifest.labels, setting.conduct, strict=True):
        if conduct.faults:
            forfeited = f"{name} forfeited {conduct.faults:,} of {counted(conduct.seats, 'game')}."
            first = f" First: {conduct.first_fault}" if conduct.first_fault else ""
            found.append(f"{forfeited}{first}\n{textwrap.indent(conduct.traceback, '  ')}".rstrip())
        found += [f"This result is not repeatable: {why}" for why in why_not_repeatable(name, conduct.habits)]
    return found


def as_json(setting: Setting) -> dict[str, Any]:
    manifest = setting.manifest
    return {
        "bot": manifest.labels[0],
        "version": manifest.bots[0].version,
        "game": manifest.game,
        "players": manifest.players,
        "rules": manifest.changed_rules,
        "seed": manifest.seed,
        "against": list(manifest.labels[1:]),
        "games": setting.games,
        "faults": setting.conduct[0].faults,
        "warnings": warnings(setting),
    }
