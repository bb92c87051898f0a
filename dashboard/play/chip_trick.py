"""12 Chip Trick, as a person plays it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from dashboard.play import panel
from dashboard.play.panel import Choice
from sim.for_pages.chip_trick import Options, View, chips
from sim.for_pages.common import counted


class Panel(panel.Panel):
    short_rules: ClassVar[Mapping[str, Any]] = {"tiles_to_win": 1}
    offered_rules = (("A total over the limit is", "over_limit"),)
    first_opponent = "careful"

    def rules(self, options: Options, players: int) -> list[str]:
        red_first = {
            "everyone": " Red chips (4 to 9) are taken before blue.",
            "winner": " The winner must take a red chip (4 to 9) if there is one.",
            "nobody": "",
        }
        limit = options.limit
        scoring = f"The best total up to {limit} earns a tile; if all are over, the {options.all_bust} does."
        if options.over_limit == "halved":
            scoring = f"A total over {limit} counts half, and the highest count earns a tile."
        lines = [
            f"Trade your four chips to bring their total near {options.limit}, but not over.",
            "In a trick, everyone plays one chip. The highest wins, and of two equal chips the earlier.",
            f"Then everyone takes one chip back, the winner first.{red_first[options.red_first]}",
            "The winner banks its chip, which still counts but cannot be played again, and leads next.",
            f"When someone has banked four, the round ends. {scoring} "
            f"The first to {counted(options.tiles_to_win, 'tile')} wins.",
        ]
        house = (
            "The house plays the top of a shuffled stack and takes the lowest chip that it may. If it gets "
            "there first, the player with more tiles wins, and the house only when they are level."
        )
        return [*lines, house] if players == self.game.house_joins else lines

    def task(self, view: View) -> str:
        if not view.taking:
            return "Play a chip." if view.table else "Lead a chip."
        return "You won the trick: bank a chip." if view.winner == 0 else "Take a chip back."

    def advice(self, view: View) -> str:
        total = f"Your chips total {sum(view.hand) + sum(view.banked[0])}; the limit is {view.rules.limit}."
        if view.rules.over_limit == "halved":
            total += " A total over it counts half."
        if not view.taking:
            return total + (f" The chip to beat is {max(view.table)}." if view.table else "")
        return total if set(view.legal) == set(view.table) else f"{total} Red chips must be taken first."

    def choices(self, view: View, picked: frozenset[int]) -> list[Choice]:
        verb = "Play" if not view.taking else "Bank" if view.winner == 0 else "Take"
        colours = {chip: "red" if chips.is_red(chip) else "blue" for chip in view.legal}
        return [Choice(f"{verb} {colour} {chip}", chip, colour) for chip, colour in colours.items()]
