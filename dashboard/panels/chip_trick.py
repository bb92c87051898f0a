"""The topics of 12 Chip Trick."""

from collections.abc import Callable

from dashboard import parts
from dashboard.panels.cells import sample, share_table
from sim.for_pages.charts import BLUE, GREY, SEAT, bars, grid
from sim.for_pages.chip_trick import is_red, lab
from sim.for_pages.common import number, percent
from sim.for_pages.games import WHOLE_WIN
from sim.for_pages.results import CARDS, LUCK, Balance

_RED, _HANDS = "#D55E00", "Starting hands and chips"


def topics(balance: Balance) -> dict[str, Callable[[Balance], None]]:
    found = {
        _HANDS: hands,
        "Totals and busts": totals,
        "Tricks and the first lead": tricks,
    }
    return found | ({"The house": house} if balance.results.seat_count > balance.players else {})


def details(balance: Balance) -> dict[str, str]:
    return {LUCK: _HANDS, CARDS: _HANDS}


def hands(balance: Balance) -> None:
    rates, usual = lab.hands(balance.tallies), balance.tallies.share("tile")
    middle = usual.value if usual else 0
    parts.heading(f"An average starting hand earns a tile in {percent(usual)} of its rounds.")
    parts.chart(grid(rates, ("Red chips", "Blue chips"), middle))
    parts.caption(
        "The percentage of rounds that ended in a tile. Purple is above average, orange below. "
        "Point at a hand to see how uncertain it is."
    )
    ranked = {lab.hand_name(hand): rates[hand] for hand in sorted(rates, key=lambda hand: -rates[hand].value)}
    share_table(ranked, ("Starting hand", "Tile", "Rounds"), "hands")
    chips = balance.tallies.shares("chip_tile")
    parts.heading("How often a starting hand with each chip earns a tile")
    colours = [_RED if is_red(chip) else BLUE for chip in chips]
    titles = ("A chip in the starting hand", "Rounds with a tile")
    parts.chart(bars(chips, titles, reference=middle, colours=colours))
    share_table(chips, ("Chip", "Tile", "Rounds"), "chips")


def totals(balance: Balance) -> None:
    tallies, limit = balance.tallies, balance.results.manifest.rules["limit"]
    parts.heading(
        f"{percent(tallies.share('bust'))} of the totals are over the limit. "
        f"In {percent(tallies.share('all_bust'))} of the rounds, every seat is over it."
    )
    shares = tallies.histogram("total_is", "total")
    colours = [SEAT if total <= limit else GREY for total in shares]
    parts.chart(bars(shares, ("A seat's total at the end of a round", "Rounds"), colours=colours))
    mean = number(tallies.mean("total"), 2)
    parts.caption(f"Grey is over the limit of {limit}. The average total is {mean}.")
    share_table(shares, ("Total", "Share", "Rounds"), "totals")


def tricks(balance: Balance) -> None:
    tallies = balance.tallies
    parts.heading(f"An average round has {number(tallies.mean('tricks'), 2)} tricks.")
    shares = tallies.histogram("tricks_is", "tricks")
    parts.chart(bars(shares, ("Tricks", "Rounds")))
    share_table(shares, ("Tricks", "Share", "Rounds"), "tricks")
    if (leading := balance.sure.shares("order_tile").get(0)) and (usual := balance.sure.share("tile")):
        chance = "" if leading.less(usual).is_beyond(0, 0) else " The difference may be luck."
        parts.heading(
            f"The seat that leads in a round earns a tile in {percent(leading)} of the rounds, "
            f"and an average seat in {percent(usual)}.{chance}"
        )
        rates = {lab.order_name(place): rate for place, rate in tallies.shares("order_tile").items()}
        parts.chart(bars(rates, ("In the round's first trick", "Rounds with a tile"), reference=usual.value))
        share_table(rates, ("In the first trick", "Tile", "Rounds"), "first-lead")


def house(balance: Balance) -> None:
    own, theirs = balance.tallies, balance.tallies.of(len(balance.results.names) - 1)
    wins = theirs.shares("win", WHOLE_WIN).get(0)
    parts.heading(f"The house wins {percent(wins)} of all {wins.occasions if wins else 0:,} games.")
    parts.caption(
        f"It reaches the goal in {percent(own.share('house_at_goal'))} of the games, "
        "but it wins only if neither player reaches the goal and both have as many tiles."
    )
    sides = {balance.bot or "the players": own, "the house": theirs}
    rates = {name: rate for name, side in sides.items() if (rate := side.share("tile"))}
    parts.chart(bars(rates, ("", "Rounds with a tile"), colours=[SEAT, GREY]))
    rows = []
    for name, rate in rates.items():
        over, total = percent(sides[name].share("bust")), number(sides[name].mean("total"), 2)
        rows.append((name, percent(rate), over, total, sample(rate)))
    parts.table(["", ">Tile %", ">Over the limit %", ">Mean total", ">Rounds"], rows, "house")
