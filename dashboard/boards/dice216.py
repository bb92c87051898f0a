"""216 on the table: the display, the dice, and each seat's points and help cards."""

from dashboard.boards.pieces import Html, Shown, box, chosen, classes, seat_panel, zone
from sim.for_pages.common import counted
from sim.for_pages.dice216 import KINDS, ROLLS, Card, Options, View, chance_in_turn, moves
from sim.for_pages.games import Position

_PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
# A digit is a die with that face, a capital a die with any face, `_` a blank die, and the rest is text.
_PICTURES = {
    "contains": "{faces} {blanks}",
    "pair": "A A B",
    "triple": "A A A",
    "pair_and_face": "A A {faces}",
    "pair_and_opposite": "A A Ā",
    "excludes": "{faces}",
    "sum_is": "Σ={total}",
    "sum_at_least": "Σ≥{total}",
    "sum_at_most": "Σ≤{total}",
    "two_make_third": "A + B = C",
    "straight": "A → B → C",
    "sum_with_face": "{faces} Σ={total}",
    "rolls": "{faces}",
}
_ROLLS_NAMED, _MOST_HELP_DRAWN = 2, 12
_KEY = "A card's percentage is the exact chance to meet it in one turn that aims at it, without help cards."


def draw(shown: Shown) -> str:
    position, move, options = shown.position, shown.move, shown.options
    view = position.view()  # the mover's: only its public fields are read
    titles = [card.name for card in options.deck.cards] if isinstance(options, Options) else []
    claimed = moves.slot_of(move) if move is not None and moves.is_claim(move) else None
    cards = {
        card.slot: _card(
            card,
            titles[card.number] if titles else "",
            is_met=bool(position.legal) and moves.meets(view.dice, card),
            is_chosen=card.slot == claimed,
        )
        for card in view.display
    }
    empty = box("card empty", label="an empty slot")
    display = [cards.get(slot, empty) for slot in range(view.rules.display)]
    facts = f"Round {view.round} · {counted(position['pile_size'], 'card')} in the pile"
    felt = box("felt", box("facts", facts), box("display", *display), _dice(position, view, move))
    seats = [_seat(shown, seat) for seat in range(position["seats"])]
    return felt + box("seats", *seats) + box("key", _KEY)


def _die(face: int, label: str = "") -> Html:
    return box("die", *(box(classes(pip=place in _PIPS[face])) for place in range(9)), label=label)


def _dice(position: Position, view: View, move: int | None) -> Html:
    if not position.legal or view.house == 0:
        return box("facts", "The house takes without rolling" if position.legal else "The game is over")
    touched = moves.positions_of(move) if move is not None else ()
    dice = [
        box(classes("piece", chosen=at in touched), _die(face), label=chosen(f"die {face}", at in touched))
        for at, face in enumerate(view.dice)
    ]
    stage = "First roll: a claim is perfect" if view.perfect else "The free reroll is gone"
    return box("roll", box("things centred", *dice), box("facts", f"{stage} · sum {sum(view.dice)}"))


def _card(card: Card, title: str, *, is_met: bool, is_chosen: bool) -> Html:
    kind, faces = KINDS[card.kind], card.faces
    listed = " ".join(map(str, faces))
    if card.kind == "rolls":
        rolls = [roll for number, roll in enumerate(ROLLS) if card.rolls >> number & 1]
        faces, named = rolls[0], ["\xa0".join(map(str, roll)) for roll in rolls[:_ROLLS_NAMED]]
        listed = " / ".join(named)
        if len(rolls) > len(named):
            listed += f" and {len(rolls) - len(named)} more"
    words = kind.words.format(faces=listed, total=card.total)
    picture = _PICTURES[card.kind].format(
        faces=" ".join(map(str, faces)), blanks="_ " * (3 - len(faces)), total=card.total
    )
    state = "claimed" if is_chosen else "met" if is_met else ""
    return box(
        classes("card", kind.colour, met=is_met, chosen=is_chosen),
        box("band", box("points", str(card.points)), box("chance", f"{chance_in_turn(card):.0%}")),
        box(classes("picture", barred=card.kind == "excludes"), *map(_symbol, picture.split())),
        box("title", title),
        box("words", words),
        box("state", state),
        label=", ".join(filter(None, [title, words, counted(card.points, "point"), state])),
    )


def _symbol(token: str) -> Html:
    if token.isdigit():
        return _die(int(token))
    if len(token) > 1:
        return box("sum", f"{token[0]} {token[1]} {token[2:]}")
    return box("die lettered", token.strip("_")) if token == "_" or token.isupper() else box("sign", token)


def _seat(shown: Shown, seat: int) -> Html:
    position, move = shown.position, shown.move
    score, target = position["scores"][seat], int(position.rules["target"][0])
    track = box("track", box("covered", style=f"width:{min(score / target, 1):.1%}"))
    points = box("score", box("number", str(score)), f" of {target}")
    if seat == position["players"]:
        return seat_panel(shown, seat, points, track)
    is_playing = seat == position["seat"] and move is not None and moves.is_help(move)
    played = [moves.help_number(move)] if move is not None and is_playing else []
    cards = [_help_card(number, is_chosen=True) for number in played]
    if shown.watcher in (None, seat):
        for number, count in enumerate(position["hands"][seat]):
            cards += [_help_card(number)] * (count - played.count(number))
    else:
        hidden = position["help_counts"][seat] - len(played)
        cards += [box("help back", "?", label="a hidden help card")] * hidden
    if len(cards) > _MOST_HELP_DRAWN + 1:
        cards[_MOST_HELP_DRAWN:] = [box("fact", f"and {len(cards) - _MOST_HELP_DRAWN} more")]
    return seat_panel(shown, seat, points, track, zone("Help cards", cards))


def _help_card(number: int, *, is_chosen: bool = False) -> Html:
    name = moves.help_name(moves.help_card(number))
    return box(classes("help", chosen=is_chosen), name, label=chosen(f"help card {name}", is_chosen))
