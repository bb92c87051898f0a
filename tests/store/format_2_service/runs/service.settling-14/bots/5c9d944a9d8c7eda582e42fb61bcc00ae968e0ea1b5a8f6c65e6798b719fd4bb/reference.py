"""The simplest bots for 12 Chip Trick. Published figures rest on them, so their play never changes."""

from sim import Rng, bot
from sim.games.chip_trick import View


@bot("chip-trick", compiled=True)
def random(view: View, rng: Rng) -> int:
    """Picks evenly among the legal moves."""
    return rng.choice(view.legal)


@bot("chip-trick", compiled=True)
def lowest(view: View, rng: Rng) -> int:
    """Plays and takes the lowest chip."""
    return view.legal[0]


@bot("chip-trick", compiled=True)
def highest(view: View, rng: Rng) -> int:
    """Plays and takes the highest chip."""
    return view.legal[-1]


@bot("chip-trick", compiled=True)
def careful(view: View, rng: Rng) -> int:
    """Sheds high chips, collects low ones."""
    return min(view.legal) if view.taking else max(view.legal)
