"""Views of 216 made by hand, for the unit tests of bots."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from sim.engine.made_views import HandMadeState, for_each_seat, impossible, items, number, numbers, options_of
from sim.engine.view import PlainRecord
from sim.games.dice216 import moves
from sim.games.dice216.dice import ascending, packed
from sim.games.dice216.game import GAME
from sim.games.dice216.moves import HELP_CARDS, MOST_SLOTS, Card, HelpCard, help_card
from sim.games.dice216.rules import offer, target_passed
from sim.games.dice216.state import MOST_CARDS
from sim.games.dice216.view import View

CardLike: TypeAlias = Card | Mapping[str, Any]
HelpLike: TypeAlias = HelpCard | str | tuple[str, int]
_MOST_SCORE = 10**6
_COLUMNS = ("kind", "faces", "total", "points")


def make_view(
    *,
    dice: Sequence[int],
    display: Sequence[CardLike] | None = None,
    can_reroll: bool = True,
    help_cards: Sequence[HelpLike] = (),
    help_discards: Sequence[HelpLike] = (),
    help_counts: Sequence[int] = (),
    scores: Sequence[int] = (),
    pile_size: int | None = None,
    round: int = 1,
    seat: int = 0,
    players: int = 2,
    rules: Mapping[str, Any] | None = None,
) -> View:
    """The view of a bot that is to move. Raises `AleaError` where the position cannot be.

    An objective is written as `{"kind": "sum_is", "total": 9, "points": 6}`, and a help card as
    `"flip"` or `("add", 1)`. Per-seat arguments start with the bot, and may leave out the last seats.
    The other fields follow from the rules; `history` is empty.
    """
    options = options_of(GAME, rules)
    shown = list(range(options.display))
    if display is not None:
        options, shown = _with_display(options, items("display", display))
    record = options.record(number("players", players, GAME.players[0], GAME.players[-1]))
    state: Any = HandMadeState(GAME, record)
    state.seat = number("seat", seat, 0, players - 1)
    state.round = number("round", round, 1, options.max_rounds)
    faces = numbers("dice", dice, 1, 6)
    if len(faces) != 3:
        raise impossible(f"dice needs three faces, not {len(faces)}")
    state.dice, state.untouched = packed(ascending(*faces)), bool(can_reroll)

    state.display[: len(shown)], state.filled = shown, (1 << len(shown)) - 1
    pile = [card for card in range(len(options.deck.cards)) if card not in shown]
    state.pile_size = len(pile) if pile_size is None else number("pile_size", pile_size, 0, len(pile))
    for card in pile[: state.pile_size]:
        state.pile[card >> 5] |= 1 << (card & 31)

    _deal_help(state, options.help_deck.copies, help_cards, help_discards, help_counts)
    points = numbers("scores", for_each_seat("scores", scores, state.seats, 0), 0, _MOST_SCORE)
    yet_to_move = state.seats - state.seat
    state.scores[state.seat : state.seats] = points[:yet_to_move]
    if target_passed(state, PlainRecord(record)):
        raise impossible(f"with scores={tuple(points)} the game would be over. Lower them, or change seat")
    state.scores[: state.seat] = points[yet_to_move:]
    offer(state, PlainRecord(record))
    view: View = state.view()
    return view


def _with_display(options: Any, display: list[CardLike]) -> tuple[Any, list[int]]:
    """The cards' numbers, and options whose deck has gained those that it lacked."""
    from sim.games.dice216.decks.cards import Deck, Objective  # loads pydantic

    if not 1 <= len(display) <= MOST_SLOTS:
        raise impossible(f"display needs 1 to {MOST_SLOTS} cards, not {len(display)}")
    if "display" in options.model_fields_set and options.display != len(display):
        raise impossible(f"display has {len(display)} cards, but the rule display is {options.display}")
    known = options.deck.cards
    added: list[Objective] = []
    shown: list[int] = []
    for given in display:
        if not isinstance(given, Card | Mapping):
            raise impossible(f"{given!r} is not an objective. Write it as {{'kind': 'pair', 'points': 4}}")
        fields = given._asdict() if isinstance(given, Card) else given
        wanted: Any = given if isinstance(given, Card) else Objective(**{"name": "display", **given})
        places = [at for at, card in enumerate(known) if _traits(card) == _traits(wanted) and at not in shown]
        if not places:
            places = [len(known) + len(added)]
            added.append(Objective(**{name: fields[name] for name in _COLUMNS if name in fields}))
        shown.append(places[0])
    deck = Deck(name=options.deck.name, objectives=(*options.deck.objectives, *added))
    return options.model_copy(update={"deck": deck, "display": len(display)}), shown


def _traits(card: Any) -> tuple[str, int, int]:
    return card.kind, card.rolls, card.points


def _deal_help(
    state: Any,
    copies: Sequence[int],
    hand: Sequence[HelpLike],
    discards: Sequence[HelpLike],
    counts: Sequence[int],
) -> None:
    held = Counter(map(_help_number, items("help_cards", hand)))
    played = Counter(map(_help_number, items("help_discards", discards)))
    for card, count in (held + played).items():
        if count > copies[card]:
            raise impossible(f"{help_card(card)} appears {count} times, but the help deck has {copies[card]}")
        state.hands[state.seat, card], state.discards[card] = held[card], played[card]
    given = numbers("help_counts", counts, 0, MOST_CARDS) or [held.total()]
    if given[0] != held.total():
        raise impossible(f"help_counts[0] is {given[0]}, but help_cards has {held.total()}")
    for index, count in enumerate(for_each_seat("help_counts", given, state.seats, 0)):
        state.help_counts[(state.seat + index) % state.seats] = count
    if state.seats > state.players and state.help_counts[state.players]:
        raise impossible("the house holds no help cards. Make help_counts[1] 0")
    state.help_left = sum(copies) - sum(given)
    if state.help_left < played.total():
        raise impossible(f"hands and discards hold more than the {sum(copies)} cards of the help deck")


def _spelling(card: HelpCard) -> HelpLike:
    return (card.kind, card.value) if card.value else card.kind


def _help_number(given: HelpLike) -> int:
    cards = [help_card(card) for card in range(HELP_CARDS)]
    spellings = {card.number: _spelling(card) for card in cards}
    for card in cards:
        if given in (card, spellings[card.number]):
            return card.number
    raise impossible(f"{given!r} is not a help card. Choose from {', '.join(map(repr, spellings.values()))}")


def arguments_of(view: View) -> dict[str, Any]:
    """For `make_view`, to make this view again. The caller adds the table's size and rules."""
    cards = [{name: getattr(card, name) for name in _COLUMNS} for card in view.display]
    return {
        "dice": view.dice,
        "display": [
            {name: value for name, value in card.items() if value or name == "points"} for card in cards
        ],
        "help_cards": tuple(map(_spelling, view.help_cards)),
        **{name: getattr(view, name) for name in ("can_reroll", "help_counts", "scores", "round", "seat")},
        "pile_size": len(view.pile),
    }


def move_in_code(view: View, move: int) -> tuple[str, list[str]]:
    """As a test would write it, with the helpers that it needs."""
    if moves.is_claim(move):
        helper = "claim_for_help" if moves.takes_help(move) else "claim"
        place = [card.slot for card in view.display].index(moves.slot_of(move))
        return f"{helper}(view.display[{place}])", [helper]
    if moves.is_help(move):
        place = view.help_cards.index(moves.help_card_of(move))
        return f"play_help(view.help_cards[{place}], {moves.positions_of(move)[0]})", ["play_help"]
    return (
        (f"reroll({moves.positions_of(move)})", ["reroll"]) if moves.is_reroll(move) else ("PASS", ["PASS"])
    )
