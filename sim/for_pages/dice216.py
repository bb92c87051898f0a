"""What the boards and panels of 216 and the deck editor may use."""

from sim.games.dice216 import lab, moves
from sim.games.dice216.decks import cells
from sim.games.dice216.decks.cards import Deck, DeckError, DeckProblem, Objective
from sim.games.dice216.decks.files import (
    OBJECTIVES,
    STAND_IN,
    deck_from_rows,
    deck_rows,
    parse_deck,
    stand_in_deck,
)
from sim.games.dice216.decks.saving import Rows, rows_csv, rows_xlsx
from sim.games.dice216.decks.tables import table_of_file
from sim.games.dice216.dice import ROLLS
from sim.games.dice216.game import GAME
from sim.games.dice216.kinds import KINDS, Kind
from sim.games.dice216.moves import Card, HelpCard
from sim.games.dice216.odds import Price, chance_in_turn, prices
from sim.games.dice216.options import Options
from sim.games.dice216.state import MOST_CARDS
from sim.games.dice216.view import View
