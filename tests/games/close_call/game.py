"""Close Call, as the engine sees it."""

from sim.engine.game import Game

from . import rules
from .view import View

GAME = Game(
    name="close-call",
    title="Close Call",
    package=__package__,
    version=1,
    players=range(2, 4),
    default_players=3,
    score_name="points",
    row_dtype=rules.ROW,
    state_dtype=rules.STATE,
    rules_dtype=rules.RULES,
    secrets={"die": "dice"},
    view=View,
    start=rules.start,
    apply=rules.apply,
    score=rules.score,
    winners=rules.winners,
)
