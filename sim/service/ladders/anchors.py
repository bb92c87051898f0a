"""The quick built-ins of a ladder, whose mean rating is always 1500."""

from collections.abc import Iterable

from sim.games import get_game
from sim.players.loaded import LoadedBot, registered_bot, stored_bot
from sim.service.jobs.running import RunningJob
from sim.service.ladders.fields import key_of
from sim.store.manifest import BotVersion
from sim.store.registry import Registration
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.tournament.plan import Plan, default_field, plan_for
from sim.tournament.requests import PlayRequest

_PLACEMENTS = 10  # the built-ins play each other for as long as this many placements


def anchors_run(game: str, players: int) -> str:
    return f"{SERVICE_PREFIX}anchors-{game}-{players}"


def play_anchors(running: RunningJob, game_name: str, players: int) -> RunFolder:
    """Once for each ladder. The run keeps copies of the built-ins and the rules, which pins them."""
    game, games = get_game(game_name), _PLACEMENTS * running.settings.placement_games

    def plan() -> Plan:
        field = sorted(default_field(game), key=lambda each: key_of(each.bot))
        # Built-ins need no secret, and one seed starts every store's ladder from the same ratings.
        request = PlayRequest(game=game.name, games=games, players=players, seed="anchors")
        return plan_for(game, game.options(), field, request)

    return running.play_run(anchors_run(game.name, players), plan).folder


def plan_on_ladder(
    anchors: RunFolder,
    rivals: Iterable[BotVersion],
    request: PlayRequest,
    challenger: LoadedBot | None = None,
) -> Plan:
    """A gauntlet of the challenger, or without one a balanced tournament."""
    pinned, game = anchors.manifest, get_game(request.game)
    field = [challenger] if challenger else []
    if pinned.players > 1 or not challenger:
        field += [
            stored_bot(each, anchors.bot_files(each), anchors.path)
            if each.builtin
            else registered_bot(Registration(bot=each), anchors.store)
            for each in rivals
        ]
    # In the order of their keys, so that the line-ups of all of a ladder's runs sort alike.
    field.sort(key=lambda each: key_of(each.bot))
    place = field.index(challenger) if challenger else None
    options = game.options.model_validate(pinned.options)
    return plan_for(game, options, field, request, challenger=place, mixed=True)
