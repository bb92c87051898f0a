"""Whether strong bots played a run, and which bot should try its findings again."""

from sim.games import stored_game
from sim.store.manifest import Manifest

AIMLESS = "random"  # every game has this bot


def built_ins_of(manifest: Manifest) -> set[str]:
    """By name, without any whose parameters were changed."""
    return {bot.name for bot in manifest.bots if bot.builtin and not bot.params}


def is_played_by(manifest: Manifest, *names: str | None) -> bool:
    """By these built-in bots, or some of them, and by no others."""
    own = built_ins_of(manifest)
    return len(own) == len(manifest.bots) and own <= set(names)


def is_strong_play(manifest: Manifest) -> bool:
    game = stored_game(manifest.game)
    return game.coach != AIMLESS and is_played_by(manifest, *game.strong_bots)


def second_bot_of(manifest: Manifest) -> str | None:
    """The coach tries again what any other field has shown."""
    game = stored_game(manifest.game)
    if is_played_by(manifest, game.coach):
        return game.second_opinion
    return game.coach if game.coach != AIMLESS else None
