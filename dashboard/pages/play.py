"""Can I beat the bots?"""

from pathlib import Path

from dashboard.page import StorePage


def show(store: Path) -> None:
    from dashboard.play import room  # loads numba

    room.show(store)


PAGE = StorePage("Play", "play", 140, show)
