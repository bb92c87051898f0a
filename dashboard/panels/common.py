"""The topics of any game."""

import contextlib

from dashboard import links, next_steps, parts
from dashboard.choices import read_folder
from dashboard.panels.cells import sample, share_table
from sim.for_pages.charts import bars, grid
from sim.for_pages.common import AleaError, counted, number, percent
from sim.for_pages.results import COMEBACKS, LENGTH, LUCK, SEATS, SKILL, Balance, doubled_pairs
from sim.for_pages.results import seats as seats_report

_FEWEST_STANDINGS = 30


def seats(balance: Balance) -> None:
    shares = balance.seat_shares()
    parts.finding(seats_report.verdict_of(balance))
    named = {f"seat {seat}": share for seat, share in shares.items()}
    mean = sum(share.value for share in shares.values()) / max(1, len(shares))
    parts.chart(bars(named, ("", "Games won"), reference=mean))
    rows = [(name, percent(each), sample(each)) for name, each in named.items()]
    parts.table(["Seat", ">Wins %", ">Games"], rows, "seats")
    _table_sizes(balance)


def _other_sizes(balance: Balance) -> list[Balance]:
    found = []
    for players, folders in balance.companions.table_sizes().items():
        runs = {f"{each.name} ({counted(each.manifest.games, 'game')})": each for each in folders}
        label = f"The run for {counted(players, 'player')}"
        folder = links.choose(label, f"for{players}", runs) if folders[1:] else folders[0]
        with contextlib.suppress(AleaError):  # that run's own pages explain it
            if (other := Balance(results := read_folder(folder))).sample:
                found.append(Balance(results, balance.bot) if balance.bot in results.names else other)
    return found


def _table_sizes(balance: Balance) -> None:
    parts.heading("Across table sizes")
    sizes = sorted([balance, *_other_sizes(balance)], key=lambda each: each.players)
    unit = balance.results.game.score_name
    parts.table(
        [
            *(">Players", "Run", ">Widest gap between seats", ">Rounds", ">Margin"),
            *(">Shared %", ">Lead changes", ">Comebacks %", ">Games"),
        ],
        [
            [
                each.players,
                each.results.name,
                percent(each.seat_effects[0].size if each.seat_effects else None, ""),
                *(number(each.tallies.mean(measure), 2) for measure in ("length", "margin")),
                percent(each.tallies.share("shared")),
                number(each.tallies.mean("lead_changes"), 2),
                percent(each.tallies.share("comeback")),
                sample(each.sample),
            ]
            for each in sizes
        ],
        "table-sizes",
    )
    parts.caption(
        f"Each row is a run with these bots and rules. The gap between the seats is in percentage "
        f"points. The margin is how many {unit} the best score is ahead of the next."
    )
    played = {each.players for each in sizes}
    for players in balance.results.game.players:
        if players not in played:
            label = f"Add a table for {counted(players, 'player')}"
            next_steps.offer(label, balance.results, "balance", players=players)


def lengths(balance: Balance) -> None:
    tallies, unit = balance.tallies, balance.results.game.score_name
    parts.heading(f"An average game lasts {number(tallies.mean('length'), 2)} rounds.")
    rounds = tallies.histogram("length_is", "watched")
    parts.chart(bars(rounds, ("Rounds", "Games")))
    share_table(rounds, ("Rounds", "Share", "Games"), "lengths")
    parts.heading(
        f"The best score is {number(tallies.mean('top_score'), 2)} {unit}, "
        f"{number(tallies.mean('margin'), 2)} ahead of the next, "
        f"and {percent(tallies.share('shared'))} of the wins are shared."
    )
    margins = tallies.histogram("margin_is", "watched")
    parts.chart(bars(margins, (f"The best score's margin, in {unit}", "Games")))
    share_table(margins, ("Margin", "Share", "Games"), "margins")
    parts.caption("The Scores page has each bot's final scores.")


def leads(balance: Balance) -> None:
    tallies, unit = balance.tallies, balance.results.game.score_name
    said = f"The lead changes {number(tallies.mean('lead_changes'), 2)} times in an average game."
    if comeback := tallies.share("comeback"):
        said += f" In {percent(comeback)} of the games, the winner was behind halfway through."
    parts.heading(said)
    chances = {key: each for key, each in balance.standings().items() if each.deals >= _FEWEST_STANDINGS}
    if not chances:
        parts.caption(f"No pair of scores between two rounds has come up in {_FEWEST_STANDINGS} deals.")
        return
    parts.chart(grid(chances, (f"Own {unit}", f"The best rival's {unit}"), 0.5))
    steps = f" Each square covers {balance.standing_step} {unit}." if balance.standing_step > 1 else ""
    parts.caption(
        f"How often a seat went on to win, in percent, from each pair of scores between two rounds.{steps} "
        f"Stronger bots are ahead more often, so a lead alone is worth less than this shows."
    )
    named = {f"{own} against {rival}": each for (own, rival), each in chances.items()}
    share_table(named, ("Standing", "Went on to win", "Times"), "standings")


def luck(balance: Balance) -> None:
    if split := balance.luck_and_skill():
        parts.heading(
            f"Among these bots, the deal and the seat decide {percent(split.deal)} of who wins, "
            f"and the bots' strength decides {percent(split.skill)}."
        )
        named = {"deal and seat": split.deal, "strength": split.skill, "course of play": split.play}
        parts.chart(bars(named, ("", "Share of what decides the winner")))
        parts.caption(
            "This is about all the bots of the run. The part of the deal and the seat is what stays the same "
            "when another bot takes that seat on the same deal. The course of play is the rest: how well a "
            "deal happened to suit a bot's moves, and the bots' own random choices."
        )
        share_table(named, ("Part", "Share", "Games"), "luck-and-skill")
    else:
        parts.heading("This run cannot tell luck from skill.")
        parts.caption(
            "For that, different bots must play each deal from every seat, the same bots must meet often, "
            "and they must hardly ever forfeit."
        )
    _effort(balance)


def _effort(balance: Balance) -> None:
    run, doublings = balance.companions.doublings()
    parts.heading("How much stronger is a bot that searches twice as long?")
    if not doublings:
        parts.caption(
            "To see it here, play bots whose names end in how much they search, such as 16, 32 and 64."
        )
        pairs = doubled_pairs(balance.results.game.search_levels)
        if pairs and balance.players > 1:
            bots = tuple(dict.fromkeys(name for pair in pairs for name in pair))
            next_steps.offer("Play such bots", balance.results, "balance", bots=bots, games=5000)
        return
    last = doublings[-1]
    parts.text(
        f"From {last.bot} to {last.doubled}, it gains {number(last.gain, unit=' Elo')} "
        f"({counted(last.gain.deals, 'deal')} of the run {run})."
    )
    gains = {f"to {each.doubled}": each.gain for each in doublings}
    parts.chart(bars(gains, ("", "Elo gained by doubling"), as_percent=False))
    rows = [(each.bot, each.doubled, number(each.gain, 0), each.gain.deals) for each in doublings]
    parts.table(["From", "To", ">Elo gained", ">Deals"], rows, "doublings")


TOPICS = {
    "Seats and table sizes": seats,
    "Length and margins": lengths,
    "Leads and comebacks": leads,
    "Luck, skill and effort": luck,
}
_BY_SEAT, _BY_LENGTH, _BY_LEAD, _BY_SKILL = TOPICS
DETAILS = {SEATS: _BY_SEAT, LUCK: _BY_LEAD, LENGTH: _BY_LENGTH, COMEBACKS: _BY_LEAD, SKILL: _BY_SKILL}
