"""12 Chip Trick, for bot authors. The modules inside this package are private."""

from sim.engine.model import State, sample_state
from sim.games.chip_trick.chips import is_red
from sim.games.chip_trick.events import RoundEnd
from sim.games.chip_trick.made_views import make_view
from sim.games.chip_trick.view import Event, View

__all__ = ["Event", "RoundEnd", "State", "View", "is_red", "make_view", "sample_state"]
