"""A bot for 12 Chip Trick with a memory. Each game and seat gets an instance of its own."""

from sim import Rng, bot
from sim.games.chip_trick import Event, RoundEnd, View


@bot("chip-trick")
class keeper:
    """Sheds its highest chip that the next seat's plays so far would have beaten, and takes low ones."""

    def __init__(self) -> None:
        self.highest_of_next = 0

    def see(self, event: Event | RoundEnd) -> None:
        """Gets all that was public since the last decision. Seat 0 is the bot, and 1 the next seat."""
        if isinstance(event, RoundEnd):
            # To try: `event.hands` shows what each seat was left with.
            self.highest_of_next = 0
        elif event.seat == 1 and not event.taking:
            self.highest_of_next = max(self.highest_of_next, event.chip)

    def __call__(self, view: View, rng: Rng) -> int:
        if view.taking:
            return view.legal[0]
        return max([chip for chip in view.legal if chip < self.highest_of_next] or view.legal)
