"""216, for bot authors: helpers that make and read moves. The modules inside this package are private."""

from sim.engine.defaults.events import RoundEnd
from sim.engine.model import State, sample_state
from sim.games.dice216.made_views import make_view
from sim.games.dice216.moves import (
    PASS,
    Card,
    HelpCard,
    claim,
    claim_for_help,
    describe,
    dice_after,
    help_card_of,
    is_claim,
    is_help,
    is_reroll,
    meets,
    play_help,
    positions_of,
    reroll,
    slot_of,
    takes_help,
)
from sim.games.dice216.odds import (
    Outcome,
    chance_in_turn,
    chance_to_meet,
    chance_with_reroll,
    outcomes,
    reroll_value,
)
from sim.games.dice216.view import Event, View

__all__ = [
    "PASS",
    "Card",
    "Event",
    "HelpCard",
    "Outcome",
    "RoundEnd",
    "State",
    "View",
    "chance_in_turn",
    "chance_to_meet",
    "chance_with_reroll",
    "claim",
    "claim_for_help",
    "describe",
    "dice_after",
    "help_card_of",
    "is_claim",
    "is_help",
    "is_reroll",
    "make_view",
    "meets",
    "outcomes",
    "play_help",
    "positions_of",
    "reroll",
    "reroll_value",
    "sample_state",
    "slot_of",
    "takes_help",
]
