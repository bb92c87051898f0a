"""How one `alea serve` is set up, and its limits."""

from pydantic import BaseModel, ConfigDict

from sim.store import Store

MOST_UPLOAD_BYTES = 10 * 2**20
MOST_IMPORT_SECONDS = 3.0  # every rival's placement starts several of the bot's processes
MOST_BOTS_AN_AUTHOR = 5  # standing, for each game


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    store: Store
    is_on_loopback: bool = True
    workers: int | None = None
    address: str | None = None
    mean_time: float = 0.001  # seconds a decision
    placement_games: int = 6000
    submissions_an_hour: int = 20
    most_games: int = 20_000_000  # in one job
