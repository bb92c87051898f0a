"""Colours. Each reads on the light and on the dark background, so no chart asks which is in use."""

import zlib
from collections.abc import Iterable

from sim.engine.game import HOUSE

# From Okabe and Ito's palette for colour-blind readers, without its black and its pale yellow.
BLUE, ORANGE = "#0072B2", "#E69F00"
PALETTE = (BLUE, ORANGE, "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
GREY = "#8A909A"
SEAT = "#7B74D9"  # not a bot's colour
LOSING_TO_WINNING = ("#B35806", "#F1B567", "#ECECEE", "#AFA8D6", "#54389B")


def bot_colours(names: Iterable[str]) -> dict[str, str]:
    """A colour follows from the name, unless another bot of the run has it and one is still free."""
    colours, free = {HOUSE: GREY}, list(PALETTE)
    for name in sorted(set(names) - {HOUSE}):
        own = PALETTE[zlib.crc32(name.encode(errors="replace")) % len(PALETTE)]
        colours[name] = own if own in free or not free else free[0]
        free = [colour for colour in free if colour != colours[name]]
    return colours
