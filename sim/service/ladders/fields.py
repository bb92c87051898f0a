"""Who stands on a ladder, and how far each one's placement is."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from sim.games import game_names, get_game
from sim.players.builtin import is_quick_builtin
from sim.players.loaded import LoadedBot, builtin_bots
from sim.service.db import jobs
from sim.service.db.jobs import Job
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registry

PLACEMENT = "placement"


def key_of(bot: BotVersion) -> str:
    """One version of one author's bot. Results are filed under this, never under a name."""
    return f"{bot.author}/{bot.name}@{bot.version}"


def job_key(bot: BotVersion, players: int) -> str:
    return f"{PLACEMENT} {bot.game} {players} {key_of(bot)}"


def builtins_of(game: str) -> list[LoadedBot]:
    """Those on its ladders. The levels of a search are there only to measure what thinking is worth."""
    return [each for each in builtin_bots(game) if each.bot.name not in get_game(game).search_levels]


@functools.cache
def summits_of(game: str) -> list[LoadedBot]:
    """The built-ins that think too long to play as many games as the others."""
    return [each for each in builtins_of(game) if not is_quick_builtin(get_game(game), each.bot.name)]


@dataclass(frozen=True)
class Field:
    game: str
    players: int
    placements: dict[BotVersion, Job | None]  # of each standing version, oldest first
    damaged: list[BotVersion]  # standing too, but their files have changed

    @property
    def title(self) -> str:
        return f"{get_game(self.game).title} for {self.players}"

    @property
    def is_usual(self) -> bool:
        return self.players == get_game(self.game).default_players

    @property
    def placed(self) -> dict[BotVersion, Job]:
        """Disqualified or not."""
        return {bot: job for bot, job in self.placements.items() if job and job.state == "done"}

    @property
    def rated(self) -> dict[BotVersion, Job]:
        return {bot: job for bot, job in self.placed.items() if not job.result["disqualified"]}

    @property
    def is_changing(self) -> bool:
        return any(job is None or job.is_active for job in self.placements.values())


def field_of(store: Store, game: str, players: int) -> Field:
    return _field(store, game, players, [entry.bot for entry in Registry(store).standing(game)])


def all_fields(store: Store) -> Iterator[Field]:
    standing = [entry.bot for entry in Registry(store).standing()]
    for game in game_names():
        for players in get_game(game).players:
            yield _field(store, game, players, [bot for bot in standing if bot.game == game])


def _field(store: Store, game: str, players: int, standing: list[BotVersion]) -> Field:
    keys = {bot: job_key(bot, players) for bot in standing if Registry(store).is_intact(bot)}
    known = jobs.by_keys(store, keys.values())
    damaged = [bot for bot in standing if bot not in keys]
    return Field(game, players, {bot: known.get(key) for bot, key in keys.items()}, damaged)
