"""A bot for 216 with a memory. Each game and seat gets an instance of its own."""

from sim import Rng, bot
from sim.games.dice216 import PASS, Event, RoundEnd, View, claim, meets, reroll


@bot("216")
class my_bot:
    """Claims the best card that it meets. After a turn without points, it rerolls one die fewer."""

    def __init__(self) -> None:
        self.has_passed = False

    def see(self, event: Event | RoundEnd) -> None:
        """Gets all that was public since the last decision. Seat 0 is the bot, and 1 the next seat."""
        # To try: note how the other seats use their help cards.
        if isinstance(event, Event) and event.seat == 0 and (event.move == PASS or event.points):
            self.has_passed = event.move == PASS

    def __call__(self, view: View, rng: Rng) -> int:
        if met := [card for card in view.display if meets(view.dice, card)]:
            return claim(max(met, key=lambda card: card.points))
        if view.can_reroll:
            return reroll((0, 1) if self.has_passed else (0, 1, 2))
        return PASS
