"""What a user can ask of a bot's tuning."""

from typing import Any

from sim.tournament.requests import option
from sim.tournament.trials.request import TrialRequest

FEWEST_GAMES = 100


class BotTuningRequest(TrialRequest):
    """A tuning looks for the values of a bot's parameters that win most."""

    out: Any = option(
        "text",
        "FILE",
        "Write the bot with its new defaults: to a new .py file, or for several files a new folder or .zip.",
        None,
    )
