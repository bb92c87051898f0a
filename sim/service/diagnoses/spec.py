"""What a diagnosis's job holds, and the limits that all diagnoses share."""

from pydantic import BaseModel

from sim.service.db.diagnoses import KIND
from sim.service.jobs.allowances import Allowance
from sim.service.settings import Settings
from sim.store.manifest import BotVersion
from sim.studies.diagnosis.result import Diagnosis

DIAGNOSES = Allowance(KIND, "diagnoses", 10, "alea diagnose")
SECONDS = 30  # of the workers, for its games
MOST_RIVALS = 4
_PLACEMENTS = 25  # a diagnosis is at most as long as this many
_LEAST_GAMES = 100


class Spec(BaseModel):
    bot: BotVersion
    players: int
    contest: str = ""  # whose entry it is; empty on a ladder
    final: int = 0  # of that contest, from 1: the rivals come from it


class Outcome(BaseModel):
    diagnosis: Diagnosis | None = None
    why_none: str = ""  # it may quote the bot's own messages
    left_out: list[str] = []  # the labels of the rivals that were disqualified on the way


def most_games(settings: Settings) -> int:
    return max(_LEAST_GAMES, min(_PLACEMENTS * settings.placement_games, settings.most_games))
