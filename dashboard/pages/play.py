"""Can I beat the bots?"""

from dashboard.page import StorePage
from sim.for_pages.common import Store


def show(store: Store) -> None:
    from dashboard.play import room  # loads numba

    room.show(store)


PAGE = StorePage("Play", "play", 140, show)
