"""The rule options of 216."""

from collections import Counter
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator, model_validator

from sim.engine.chance import word
from sim.engine.options import GameOptions
from sim.errors import InvalidOptionError
from sim.games.dice216.decks import files as deck_files
from sim.games.dice216.decks.cards import MOST_POINTS, Deck, HelpDeck
from sim.games.dice216.decks.files import STAND_IN
from sim.games.dice216.game import GAME
from sim.games.dice216.kinds import KIND_NAMES
from sim.games.dice216.moves import MOST_SLOTS
from sim.games.dice216.state import MOST_CARDS, RULES
from sim.spreadsheets.encodings import checked_encoding, how_names_read


class Options(GameOptions):
    target: int = Field(default=100, ge=1, le=100_000, description="The score that ends the game.")
    perfect_bonus: int = Field(default=3, ge=0, le=MOST_POINTS, description="The bonus for a perfect claim.")
    display: int = Field(default=4, ge=1, le=MOST_SLOTS, description="How many objectives lie face up.")
    starting_help: int = Field(default=0, ge=0, le=MOST_CARDS, description="Help cards dealt to each player.")
    encoding: str | None = Field(default=None, exclude=True)  # of the decks' files; no part of the rules
    deck: Deck = Field(default_factory=deck_files.stand_in_deck)
    help_deck: HelpDeck = Field(default_factory=deck_files.stand_in_help_deck)
    max_rounds: int = Field(default=500, ge=1, le=10_000, description="A game ends after this many rounds.")

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        return None if name is None else checked_encoding(name)

    @field_validator("deck", mode="before")
    @classmethod
    def _read_deck(cls, value: Any, info: ValidationInfo) -> Any:
        if value == STAND_IN:
            return deck_files.stand_in_deck()
        if isinstance(value, str | Path):
            display, encoding = info.data.get("display", 1), info.data.get("encoding")
            return deck_files.read_deck(Path(value), display=display, encoding=encoding)
        return value

    @field_validator("help_deck", mode="before")
    @classmethod
    def _read_help_deck(cls, value: Any, info: ValidationInfo) -> Any:
        if value == STAND_IN:
            return deck_files.stand_in_help_deck()
        if isinstance(value, str | Path):
            return deck_files.read_help_deck(Path(value), info.data.get("encoding"))
        return value

    @model_validator(mode="after")
    def _deck_fills_the_display(self) -> Self:
        if len(self.deck.cards) < self.display:
            raise ValueError(
                f"The deck {self.deck.name} has too few cards ({len(self.deck.cards)}) for a display of "
                f"{self.display}. Add cards, or lower the rule display."
            )
        return self

    def record(self, players: int) -> np.ndarray:
        GAME.check_players(players)
        if self.starting_help * players > sum(self.help_deck.copies):
            raise InvalidOptionError(
                f"Rule starting_help={self.starting_help} needs {self.starting_help * players} help cards "
                f"for {players} players, but the help deck has {sum(self.help_deck.copies)}. Lower it."
            )
        records = np.zeros(1, RULES)
        record, cards, seen = records[0], self.deck.cards, Counter[int]()
        record["players"], record["seats"], record["cards"] = players, GAME.seats(players), len(cards)
        for name in ("target", "perfect_bonus", "display", "starting_help", "max_rounds"):
            record[name] = getattr(self, name)
        record["help_copies"] = self.help_deck.copies
        copies = [objective.copies for objective in self.deck.objectives]
        record["objective"][: len(cards)] = np.repeat(np.arange(len(copies)), copies)
        for number, card in enumerate(cards):
            faces = () if card.kind == "rolls" else card.faces
            record["rolls"][number], record["points"][number] = card.rolls, card.points
            record["kind"][number], record["total"][number] = KIND_NAMES.index(card.kind), card.total
            record["faces"][number] = sum(face << 3 * place for place, face in enumerate(faces))
            record["identity"][number] = word(card.rolls, seen[card.rolls]) >> 2
            seen[card.rolls] += 1
        return records

    def most_moves(self, players: int) -> int:
        # A turn has a reroll and a last move; every help card was dealt, or earned by a claim.
        return self.max_rounds * GAME.seats(players) * 2 + self.starting_help * players + len(self.deck.cards)

    def shown(self) -> dict[str, Any]:
        numbers = self.model_dump(exclude={"deck", "help_deck"})
        return {**numbers, "deck": self.deck.name, "help_deck": self.help_deck.name}

    def files(self) -> dict[str, bytes]:
        from sim.games.dice216.decks.saving import deck_csv, help_deck_csv  # loads polars

        return {"deck.csv": deck_csv(self.deck), "help_deck.csv": help_deck_csv(self.help_deck)}

    def caveats(self) -> list[str]:
        stand_ins = {
            "objectives": self.deck.objectives == deck_files.stand_in_deck().objectives,
            "help cards": self.help_deck.copies == deck_files.stand_in_help_deck().copies,
        }
        notes = []
        if used := " and ".join(name for name, is_used in stand_ins.items() if is_used):
            notes.append(f"The {used} are Alea's stand-ins, not the published cards.")
        if read := how_names_read(self.deck.encoding, (card.name for card in self.deck.objectives)):
            notes.append(
                f"The deck {self.deck.name} {read}. If a name looks wrong, give the file's encoding "
                "as a rule, such as encoding=cp1250."
            )
        return notes
