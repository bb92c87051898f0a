"""A bot for 12 Chip Trick with eight parameters of all three types."""

from sim import bot
from sim.games.chip_trick import is_red

RANGES = {
    "winning": (-5.0, 20.0),
    "red": (-6.0, 6.0),
    "last": (-10.0, 10.0),
    "middle": (-1.0, 1.0),
    "top": (4, 12),
    "margin": (-3, 6),
    "red_take": (-6.0, 6.0),
    "fills": (False, True),
}


@bot("chip-trick", compiled=True, tune=RANGES)
def shedder(
    view, rng, winning=0.0, red=-2.0, last=0.0, middle=0.3, top=6, margin=3, red_take=0.0, fills=False
):
    if view.taking:
        if fills and not view.hand:
            room = view.rules.limit - sum(view.banked[0]) - margin
            return max((chip for chip in view.legal if chip <= room), default=view.legal[0])
        return min(view.legal, key=lambda chip: chip + red_take * is_red(chip))
    is_last = len(view.table) == len(view.tiles) - 1
    to_beat = view.table[-1] if is_last else max(top, view.table[-1] if view.table else 0)
    dislike = winning + last * is_last
    return max(
        view.legal,
        key=lambda chip: chip + red * is_red(chip) - dislike * (chip > to_beat) - middle * abs(chip - 6.5),
    )
