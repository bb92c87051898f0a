"""What the boards and panels of 12 Chip Trick may use."""

from sim.games.chip_trick import chips, is_red, lab, showdown
from sim.games.chip_trick.options import Options
from sim.games.chip_trick.view import View
