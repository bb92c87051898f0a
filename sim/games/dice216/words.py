"""216 in words. `watcher` is the seat whose knowledge limits the words, or None for all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sim.games.dice216 import moves
from sim.games.dice216.dice import ROLLS, unpacked
from sim.games.dice216.kinds import KINDS
from sim.games.dice216.moves import Card
from sim.games.dice216.view import View
from sim.phrases import YOU, counted, does, listed, third_person

if TYPE_CHECKING:
    from sim.engine.position import Position
    from sim.games.dice216.options import Options

Titles = Sequence[str]  # the designer's name of each card, by its number
_ROLLS_SHOWN = 3


def knowing(options: Options) -> dict[str, Callable[..., Any]]:
    titles = [card.name for card in options.deck.cards]
    told = describe_move, describe_own_move, describe_start, describe_sequel
    return {function.__name__: partial(function, titles=titles) for function in told}


def describe_move(view: View, move: int, titles: Titles = ()) -> str:
    """What the seat to move does, such as "rerolls the 2 and the 5"."""
    verb, rest = _move(view, move, titles)
    return f"{third_person(verb)} {rest}".rstrip()


def describe_own_move(view: View, move: int, titles: Titles = ()) -> str:
    return " ".join(_move(view, move, titles)).rstrip()


def _move(view: View, move: int, titles: Titles) -> tuple[str, str]:
    """The verb, and what follows it."""
    if moves.is_claim(move):
        return _claim(view, move, titles)
    if not moves.FIRST_REROLL <= move < moves.MOVES:
        return ("pass", "") if move == moves.PASS else ("make", f"the unknown move {move}")
    faces = [f"the {view.dice[position]}" for position in moves.positions_of(move)]
    dice = "all dice" if len(faces) == len(view.dice) else listed(faces)
    if moves.is_reroll(move):
        return "reroll", dice
    return "play", f'"{moves.help_name(moves.help_card_of(move))}" on {dice}'


def describe_choice(view: View) -> str:
    """What matters most to the seat to move."""
    hand = ", ".join(f'"{moves.help_name(card)}"' for card in view.help_cards)
    return f"dice {_faces(view.dice)}" + (f", holding {hand}" if hand else "")


def describe_start(
    position: Position, names: Sequence[str], watcher: int | None, titles: Titles = ()
) -> list[str]:
    """The beginning of a round."""
    is_first = position["round"] == 1
    holders = [f"{does(name, 'are')} dealt" if is_first else does(name, "hold") for name in names]
    dealt = [
        f"{holder} {_help_cards(position['hands'][seat], seat, watcher)}."
        for seat, holder in enumerate(holders)
        if position["help_counts"][seat]
    ]
    return [*dealt, _round(position, names, titles), _roll(position, names)]


def describe_sequel(
    before: Position,
    move: int,
    after: Position,
    names: Sequence[str],
    watcher: int | None,
    titles: Titles = (),
) -> list[str]:
    """What follows from a move, up to the next one."""
    if move >= moves.FIRST_REROLL:
        return [f"The dice show {_faces(unpacked(after['dice']))}."]
    seat, lines = before["seat"], []
    if moves.takes_help(move):
        drawn = [new - old for old, new in zip(before["hands"][seat], after["hands"][seat], strict=True)]
        lines.append(f"{does(names[seat], 'draw')} {_help_cards(drawn, seat, watcher)}.")
    if moves.is_claim(move):
        refill = _card_in(after.view(), moves.slot_of(move))
        line = f"{does(names[seat], 'have')} {counted(after.scores[seat], 'point')}."
        if not refill:
            line += " The pile is empty."
        elif not _is_board_shown(names):
            line += f" The pile turns up {_card(refill, titles)}."
        lines.append(line)
    if after.legal and after["round"] > before["round"]:
        lines.append(_round(after, names, titles))
    if after.legal and after["seat"] < after["players"]:
        lines.append(_roll(after, names))
    return lines


def describe_end(position: Position) -> str:
    target, is_solo = int(position.rules["target"][0]), position["seats"] > position["players"]
    if position["cut_short"]:
        cause = "it is cut short by the rule max_rounds"
    elif max(position.scores) + is_solo > target:
        cause = f"the target of {target} is {'reached' if is_solo else 'passed'}"
    else:
        cause = "the pile has run out"
    return f"The game ends in round {position['round']}: {cause}."


def _claim(view: View, move: int, titles: Titles) -> tuple[str, str]:
    card = _card_in(view, moves.slot_of(move))
    if card is None:
        return "claim", f"the empty slot {moves.slot_of(move)}"
    named = _card(card, titles)
    if view.house == 0:
        return "take", named
    if moves.takes_help(move):
        return "claim", f"{named}, perfect, for a help card"
    bonus = f", perfect, for {counted(view.rules.perfect_bonus, 'bonus point')}" if view.perfect else ""
    return "claim", f"{named}{bonus}"


def _card_in(view: View, slot: int) -> Card | None:
    return next((card for card in view.display if card.slot == slot), None)


def _card(card: Card, titles: Titles) -> str:
    faces = _faces(card.faces)
    if card.kind == "rolls":
        rolls = [_faces(roll) for number, roll in enumerate(ROLLS) if card.rolls >> number & 1]
        faces = " / ".join([*rolls[:_ROLLS_SHOWN], "..."] if len(rolls) > _ROLLS_SHOWN else rolls)
    need = KINDS[card.kind].words.format(faces=faces, total=card.total)
    if titles and titles[card.number]:
        return f'"{titles[card.number]}" ({need}, {counted(card.points, "point")})'
    return f'"{need}" ({card.points})'


def _help_cards(counts: Sequence[int], seat: int, watcher: int | None) -> str:
    if watcher not in (None, seat):
        return counted(sum(counts), "help card")
    cards = [moves.help_card(number) for number, count in enumerate(counts) for _ in range(count)]
    return listed([f'"{moves.help_name(card)}"' for card in cards])


def _is_board_shown(names: Sequence[str]) -> bool:
    """A person who plays has the display before them, and need not read what is on it."""
    return any(name is YOU for name in names)


def _round(position: Position, names: Sequence[str], titles: Titles) -> str:
    if _is_board_shown(names):
        return f"Round {position['round']}."
    cards = ", ".join(_card(card, titles) for card in position.view().display)
    return f"Round {position['round']}. On display: {cards}."


def _roll(position: Position, names: Sequence[str]) -> str:
    return f"{does(names[position['seat']], 'roll')} {_faces(unpacked(position['dice']))}."


def _faces(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))
