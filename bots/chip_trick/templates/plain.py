"""A bot for 12 Chip Trick. `print(view)` shows all that it may know, and replays show what it prints."""

from sim import Rng, bot
from sim.games.chip_trick import View


def total(view: View) -> int:
    """The bot's chips added up. Per-seat fields, such as `banked`, start with the bot itself."""
    return sum(view.hand) + sum(view.banked[0])


@bot("chip-trick")
def my_bot(view: View, rng: Rng) -> int:
    """Plays any chip, and takes low ones."""
    # A move is a chip's value, and `view.legal` lists the allowed ones in ascending order.
    # Remember nothing between calls, and take any random numbers from `rng`.
    if not view.taking:
        # To try: most totals end bust. Which chip would you rather be rid of?
        return rng.choice(view.legal)

    choice = view.legal[0]
    if not view.hand:  # this take ends the round, so get as near to the limit as it allows
        for chip in view.legal:
            if total(view) + chip <= view.rules.limit:
                choice = chip
    return choice
