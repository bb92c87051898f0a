"""A bot for 12 Chip Trick. `print(view)` shows all that it may know, and replays show what it prints."""

from sim import Rng, bot
from sim.games.chip_trick import View


def total(view: View) -> int:
    """The bot's chips added up. Per-seat fields, such as `banked`, start with the bot itself."""
    return sum(view.hand) + sum(view.banked[0])


@bot("chip-trick")
def my_bot(view: View, rng: Rng) -> int:
    """Sheds high chips and collects low ones."""
    # A move is a chip's value, and `view.legal` lists the allowed ones in ascending order.
    # Remember nothing between calls, and take any random numbers from `rng`: `rng.choice(view.legal)`.
    if not view.taking:
        # To try: the winner of a trick must bank a red chip. Is it better to stay under `view.table`?
        return view.legal[-1]

    choice = view.legal[0]
    if not view.hand:  # this take ends the round, so get as near to the limit as it allows
        for chip in view.legal:
            if total(view) + chip <= view.rules.limit:
                choice = chip
    return choice
