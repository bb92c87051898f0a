"""What the Ladder page and a bot's own page may use."""

from sim.players.builtin import is_quick_builtin
