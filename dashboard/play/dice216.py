"""216, as a person plays it: the reroll and the help cards act on the dice that are picked."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from dashboard.play import panel
from dashboard.play.panel import Choice
from sim.for_pages.dice216 import HelpCard, Options, View, moves


class Panel(panel.Panel):
    short_rules: ClassVar[Mapping[str, Any]] = {"target": 30}
    first_opponent = "nudger"

    def rules(self, options: Options, players: int) -> list[str]:
        end = (
            "After your turn the house takes the most valuable card, or two if you passed. The game ends "
            f"when either of you reaches {options.target}, and you must be ahead."
            if players == self.game.house_joins
            else f"The round in which someone goes above {options.target} points is the last. "
            "The highest score wins."
        )
        return [
            "Roll three dice to meet one of the cards on display, and claim it for its points.",
            "Once a turn you may reroll any of the dice. If they meet no card, you pass.",
            f"A claim on the first roll is perfect: it also brings {options.perfect_bonus} bonus points or a "
            "help card.",
            "A help card turns or rerolls dice in a later turn. Play as many as you like, but reroll first: "
            "the first card gives up the free reroll.",
            end,
            *options.caveats(),
        ]

    def task(self, view: View) -> str:
        can_claim = any(map(moves.is_claim, view.legal))
        if view.can_reroll:
            return "Claim a card, or reroll." if can_claim else "No card is met yet: reroll."
        if can_claim:
            return "Claim a card."
        return "Play a help card, or pass." if view.help_cards else "No card is met: pass."

    def advice(self, view: View) -> str:
        if view.can_reroll:
            return "Pick the dice to reroll" + (", or one for a help card." if view.help_cards else ".")
        return "Pick one die for a help card." if view.help_cards else ""

    def choices(self, view: View, picked: frozenset[int]) -> list[Choice]:
        points = {card.slot: card.points for card in view.display}
        claims = sorted(
            filter(moves.is_claim, view.legal),
            key=lambda move: (-points[moves.slot_of(move)], moves.slot_of(move)),
        )
        rerolls = [moves.reroll(sorted(picked) or range(3))] if view.can_reroll else []
        return [
            *(self.choice(view, move, "roll") for move in rerolls),
            *(self._help(view, card, picked) for card in dict.fromkeys(view.help_cards)),
            *(self.choice(view, move, "claim") for move in claims),
            *(self.choice(view, move) for move in view.legal if move == moves.PASS),
        ]

    def _help(self, view: View, card: HelpCard, picked: frozenset[int]) -> Choice:
        if card.number == moves.REROLL_ALL:
            return self.choice(view, moves.play_help(card, 0), "help")
        if len(picked) != 1:
            return Choice(f'Play "{moves.help_name(card)}"', None, "help")
        (die,) = picked
        label, move, look = self.choice(view, moves.play_help(card, die), "help")
        face = moves.face_after(view.dice[die], die, moves.play_help(card, die))
        return Choice(f"{label}, for a {face}" if face and card.kind != "set" else label, move, look)

    def dice(self, view: View) -> Sequence[int]:
        return view.dice if view.can_reroll or view.help_cards else ()

    def dice_of(self, move: int) -> frozenset[int]:
        return frozenset(moves.positions_of(move))
