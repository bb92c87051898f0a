"""What pages may use to show, replay and play any game."""

from sim.engine.game import HOUSE, Game
from sim.engine.options import GameOptions
from sim.engine.outcomes import WHOLE_WIN
from sim.engine.position import Position
from sim.games import game_names, get_game
from sim.players.confine import confinement_gap
from sim.replay.cache import CachedReplay, ReplayCache
from sim.replay.chances import Chances
from sim.replay.coach import Lesson, Mistake
from sim.replay.locks import Pulse
from sim.replay.person_game import Ending, Hint, PlayedMove, Scene, Showdown
from sim.replay.replayer import Replay, Replayer, Step
from sim.reports import chances, replay
