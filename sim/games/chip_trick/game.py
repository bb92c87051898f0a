"""12 Chip Trick, as the engine sees it."""

from sim.engine.game import Game
from sim.games.chip_trick import hidden, rules, state
from sim.games.chip_trick.batch import batch_views
from sim.games.chip_trick.view import View

GAME = Game(
    name="chip-trick",
    title="12 Chip Trick",
    package="sim.games.chip_trick",
    version=1,
    players=range(2, 5),
    default_players=3,
    house_joins=2,
    score_name="tiles",
    coach="champion",
    second_opinion="search",
    quick_bots=("random", "lowest", "highest", "careful", "ducker", "planner"),
    search_levels=("search_16", "search_32", "search_64", "search_128"),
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
    imagine=hidden.imagine,
)
