"""12 Chip Trick on the table. Red chips are round, and blue ones have eight corners."""

from collections import Counter
from collections.abc import Sequence

from dashboard.boards.pieces import Html, Shown, box, chosen, classes, seat_panel, zone
from sim.for_pages.chip_trick import chips, showdown
from sim.for_pages.games import Position, Showdown

_KEY = "Round chips are red (4 to 9), and the others blue. A dot marks a chip that all saw being taken."


def draw(shown: Shown) -> str:
    seats = [_seat(shown, seat) for seat in range(shown.position["seats"])]
    return _table(shown) + box("seats", *seats) + box("key", _KEY)


def draw_showdown(end: Showdown, names: Sequence[str]) -> str:
    panels = []
    for seat, own in enumerate(showdown.holdings(end.before, end.move, end.after)):
        badges = [box("badge", "earns a tile")] if own.earns else []
        who = box("who", box("place", f"seat {seat}"), *badges)
        head = box("seat-head", box("name", names[seat]), _tiles(end.after, seat), who)
        held = zone("Hand and bank", map(_chip, own.chips))
        total = _total(f"Total {own.total}", own.total, end.before)
        panels.append(box(classes("seat", active=own.earns), head, box("zones", held), total))
    return box("seats", *panels)


def _tiles(position: Position, seat: int) -> Html:
    earned, goal = position["tiles"][seat], position.rules["tiles_to_win"].item()
    places = [box(classes("tile", earned=place < earned)) for place in range(goal)]
    return box("tiles", *places, label=f"{earned} of {goal} tiles")


def _total(said: str, total: int, position: Position) -> Html:
    if total <= position.rules["limit"].item():
        return box("fact", said)
    halved = f", so it {showdown.over_limit(total, position)}" if position.rules["halved"].item() else ""
    return box("fact over", f"{said}, over the limit{halved}")


def _colour(value: int) -> str:
    return "red" if chips.is_red(value) else "blue"


def _chip(value: int, *, is_chosen: bool = False, is_known: bool = False) -> Html:
    colour = _colour(value)
    label = chosen(f"{colour} {value}, known to all" if is_known else f"{colour} {value}", is_chosen)
    marks = classes("piece", chosen=is_chosen, known=is_known)
    return box(marks, box(f"chip {colour}", box("face", str(value))), label=label)


def _back(colour: str) -> Html:
    return box("piece", box(f"chip {colour} back", box("face", "?")), label=f"a hidden {colour} chip")


def _table(shown: Shown) -> Html:
    position, names = shown.position, shown.names
    view, mover, seats = position.view(), position["seat"], position["seats"]
    history = view.history  # all of it is public
    tricks_before, moves_made = divmod(len(history), 2 * seats)
    trick = history[len(history) - moves_made :]
    plays, takes = trick[:seats], list(trick[seats:])
    wanted, places = shown.move if view.taking else None, []
    for play in plays:
        seat = (mover + play.seat) % seats
        take = next((take for take in takes if take.chip == play.chip), None)
        if take:
            takes.remove(take)
            piece = box("piece gone", label=f"{play.chip} was taken")
        else:
            piece = _chip(play.chip, is_chosen=play.chip == wanted)
            wanted = None if play.chip == wanted else wanted
        standing = ("won the trick" if view.taking else "highest") if seat == position["winner"] else ""
        places.append(box("played", piece, box("by", names[seat]), box("standing", standing)))
    if position.legal:
        for later in range(len(plays), seats):
            waiting = names[(position["leader"] + later) % seats]
            places.append(box("played waiting", box("piece gone"), box("by", waiting), box("standing")))
    stage = f"trick {tricks_before + 1} · {'taking chips back' if view.taking else 'playing chips'}"
    facts = f"Round {view.round} · {stage if position.legal else 'the game is over'}"
    return box("felt", box("facts", facts), box("things centred", *places))


def _seat(shown: Shown, seat: int) -> Html:
    position = shown.position
    limit, banked = position.rules["limit"].item(), position["banked"][seat]
    is_open = shown.watcher in (None, seat)
    played = shown.move if seat == position["seat"] and not position["taking"] else None
    total = chips.total(banked) + chips.total(position["hands" if is_open else "known"][seat])
    sum_in_words = f"Total {total} of {limit}" if is_open else f"Total of the chips in sight: {total}"
    holding = "Hand" if seat < position["players"] else "Stack, top first" if is_open else "Stack"
    hand = zone(holding, _hand(position, seat, is_open, played))
    zones = box("zones", hand, zone("Banked", map(_chip, chips.ascending(banked)), "small"))
    return seat_panel(shown, seat, _tiles(position, seat), zones, _total(sum_in_words, total, position))


def _hand(position: Position, seat: int, is_open: bool, played: int | None) -> list[Html]:
    """Of a closed hand, everyone knows the chips that were taken into it, and the others' colours."""
    is_house = seat == position["players"]
    known = list(chips.ascending(position["known"][seat]))
    unknown = list(chips.ascending(chips.without(position["hands"][seat], position["known"][seat])))
    if is_house:
        known = list(chips.lined_up(position["house_under"], len(known)))
        unknown = list(chips.lined_up(position["house_top"], len(unknown)))
    backs = []
    if not is_open:
        turned_up = [played] if played is not None and played not in known else []
        colours = Counter(map(_colour, unknown)) - Counter(map(_colour, turned_up))
        backs, unknown = [_back(colour) for colour in sorted(colours.elements())], turned_up
    held = [(value, False) for value in unknown] + [(value, True) for value in known]
    if is_open and not is_house:
        held.sort(key=lambda chip: (chip[0], not chip[1]))  # of two alike, the known one is played
    pointed = next((place for place, (value, _) in enumerate(held) if value == played), None)
    faces = [_chip(value, is_chosen=at == pointed, is_known=seen) for at, (value, seen) in enumerate(held)]
    return faces[: len(unknown)] + backs + faces[len(unknown) :]
