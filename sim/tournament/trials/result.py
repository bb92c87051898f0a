"""What the result of any study of one bot's variants holds."""

from pydantic import BaseModel

from sim.store.manifest import Manifest


class Conduct(BaseModel):
    seats: int = 0
    faults: int = 0  # seats forfeited
    first_fault: str = ""
    traceback: str = ""
    habits: set[str] = set()


class Setting(BaseModel):
    manifest: Manifest  # its bot 0 is the one that was studied, and the rest are its rivals
    games: int
    is_cut_short: bool  # whether it played fewer games than usual, because the bots are slow
    conduct: list[Conduct]  # for each bot
