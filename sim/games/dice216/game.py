"""216, as the engine sees it."""

from sim.engine.game import Game
from sim.games.dice216 import hidden, rules, state
from sim.games.dice216.batch import batch_views
from sim.games.dice216.view import View

GAME = Game(
    name="216",
    title="216",
    package="sim.games.dice216",
    version=1,
    players=range(1, 7),
    default_players=2,
    house_joins=1,
    score_name="points",
    endings=("pile_ran_out", "cut_short"),
    coach="expert",
    second_opinion="tactician",
    fixed_rules=("max_rounds",),
    quick_bots=("random", "hasty", "thrifty", "nudger", "tactician"),
    search_levels=("search_2", "search_4", "search_8", "search_16"),
    row_dtype=state.ROW,
    state_dtype=state.STATE,
    rules_dtype=state.RULES,
    secrets={"hand": "hands"},
    view=View,
    batch_views=batch_views,
    start=rules.start,
    apply=rules.apply,
    score=rules.score,
    winners=rules.winners,
    ending=rules.ending,
    imagine=hidden.imagine,
)
