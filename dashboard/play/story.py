"""A game in words: what has happened, and how the last round ended."""

from collections.abc import Sequence

from dashboard.boards.pieces import Html, box
from dashboard.play.panel import Panel
from sim.for_pages.games import Scene

_MOST_OLD_MOVES = 40


def log(scene: Scene, panel: Panel) -> Html:
    """What is new since the person last chose stands out, at the end."""

    def entry(classes: str, said: str, sequel: Sequence[str]) -> Html:
        return box(f"entry {classes}", box("said", said), " ", " ".join(sequel))

    first_new = scene.number - len(scene.news)
    first = max(0, first_new - _MOST_OLD_MOVES)
    has_moved = any(told.seat == scene.seat for told in scene.news)
    entries = [
        entry("new" if number >= first_new else "", told.words, told.sequel)
        for number, told in enumerate(scene.story[first:], first)
    ]
    if first == 0:
        aim = panel.rules(scene.options, scene.position["players"])[0]
        entries.insert(0, entry("" if has_moved else "new", aim, scene.opening))
    return box("alea-news", box("lines", *entries))


def notices(scene: Scene) -> Html:
    """The last round's showdown is the final board, so only its words are added."""
    last = scene.story[-1].showdown if scene.ending else None
    return box(
        "alea-notices",
        *([box("result", last.words)] if last else []),
        *(box("alea-warning", forfeit) for forfeit in scene.forfeits),
    )
