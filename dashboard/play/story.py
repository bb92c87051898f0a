"""A game in words: its rules, what has happened, and how the last round ended."""

from collections.abc import Sequence

from dashboard.boards.pieces import Html, box
from dashboard.parts import escaped
from dashboard.play.panel import Panel
from sim.replay.person_game import Scene

_MOST_OLD_MOVES = 40


def rules(lines: Sequence[str]) -> Html:
    return Html(f'<ul class="alea-rules">{"".join(f"<li>{escaped(line)}</li>" for line in lines)}</ul>')


def log(scene: Scene, panel: Panel) -> Html:
    """What is new since the person last chose stands out, at the end."""

    def entry(classes: str, said: str, sequel: Sequence[str]) -> Html:
        return box(f"entry {classes}", box("said", said), " ", " ".join(map(panel.brief, sequel)))

    first_new = scene.number - len(scene.news)
    first = max(0, first_new - _MOST_OLD_MOVES)
    has_moved = any(told.seat == scene.seat for told in scene.news)
    aim = panel.rules(scene.options, scene.position["players"])[0]
    entries = [entry("" if has_moved else "new", aim, scene.opening)] * (first == 0) + [
        entry("new" * (number >= first_new), told.words, told.sequel)
        for number, told in enumerate(scene.story[first:], first)
    ]
    return box("alea-news", box("lines", *entries))


def notices(scene: Scene, panel: Panel) -> Html:
    results = {told.round: panel.round_result(told.sequel) for told in scene.news if told.ends_round}
    return box(
        "alea-notices",
        *(box("result", f"Round {number} is over. {text}") for number, text in results.items() if text),
        *(box("alea-warning", forfeit) for forfeit in scene.forfeits),
    )
