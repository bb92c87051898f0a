"""What a challenge's job holds, and the limits that all challenges share."""

from pydantic import BaseModel

from sim.service.db.challenges import KIND
from sim.service.jobs.allowances import Allowance
from sim.service.settings import Settings
from sim.store.manifest import BotVersion

CHALLENGES = Allowance(KIND, "challenges", 20, "alea duel")
SECONDS = 30  # of thinking, for both bots together
_PLACEMENTS = 4  # a challenge is at most as long as this many


class Spec(BaseModel):
    bots: tuple[BotVersion, BotVersion]  # the challenger and its rival, as they stood at the challenge
    players: int


def most_games(settings: Settings) -> int:
    return min(_PLACEMENTS * settings.placement_games, settings.most_games)
