"""The topics of any game."""

import shlex

from dashboard import parts
from dashboard.charts.tallies import bars, grid
from dashboard.choices import read_run
from dashboard.panels.cells import number, percent, sample, share_table
from sim.phrases import counted
from sim.players.builtin import builtins
from sim.stats.effort import doubled_pairs
from sim.store.runs import RunFolder
from sim.studies.balance.analysis import Balance
from sim.tournament.results import Results

_FEWEST_STANDINGS = 30


def seats(balance: Balance) -> None:
    shares, last = balance.seat_shares(), balance.players - 1
    if gap := balance.seat_gap(0, last):
        size, way = (gap, "more") if gap.value >= 0 else (gap.times(-1), "less")
        doubt = ", which may be noise" * (not gap.is_beyond(0, 0))
        parts.heading(f"The first seat wins {size.percent} points {way} often than the last{doubt}.")
    else:
        parts.heading("There are no seats to compare.")
    named = {f"seat {seat}": share for seat, share in shares.items()}
    mean = sum(share.value for share in shares.values()) / max(1, len(shares))
    parts.chart(bars(named, ("", "Games won"), reference=mean))
    parts.table(
        ["Seat", ">Wins %", ">Games"],
        [[name, percent(each), sample(each)] for name, each in named.items()],
        "seats",
    )
    _table_sizes(balance)


def _read(folder: RunFolder) -> Results:
    return read_run(folder.store, folder.name, folder.revision())


def _table_sizes(balance: Balance) -> None:
    sizes, unit = balance.table_sizes(_read), balance.results.game.score_name
    parts.heading("Across table sizes")
    parts.table(
        [
            *(">Players", "Run", ">First less last seat", ">Rounds", ">Margin"),
            *(">Shared %", ">Lead changes", ">Comebacks %", ">Games"),
        ],
        [
            [
                str(each.players),
                each.results.name,
                percent(each.seat_gap(0, each.players - 1)),
                *(number(each.tallies.mean(measure)) for measure in ("length", "margin")),
                percent(each.tallies.share("shared")),
                number(each.tallies.mean("lead_changes")),
                percent(each.tallies.share("comeback")),
                sample(each.watched),
            ]
            for each in sizes
        ],
        "table-sizes",
    )
    parts.caption(
        f"Each row is the newest run with these bots and rules. The seats' gap is in points of win share, "
        f"and the top score's margin in {unit}."
    )
    game = balance.results.game
    if missing := [
        str(players) for players in game.players if players not in {each.players for each in sizes}
    ]:
        parts.caption("To add the other sizes:")
        names = ",".join(bot.name for bot in balance.results.manifest.bots[:8])
        parts.code(_command(balance, "sweep", "--vary", f"players={','.join(missing)}", "--bots", names))


def _command(balance: Balance, verb: str, *words: str) -> str:
    manifest = balance.results.manifest
    rules = [word for name, value in manifest.changed_rules.items() for word in ("--rule", f"{name}={value}")]
    return shlex.join(["alea", verb, manifest.game, *words, *rules])


def lengths(balance: Balance) -> None:
    tallies, unit = balance.tallies, balance.results.game.score_name
    parts.heading(f"A game lasts {number(tallies.mean('length'))} rounds.")
    rounds = tallies.histogram("length_is", "watched")
    parts.chart(bars(rounds, ("Rounds", "Games")))
    share_table(rounds, ("Rounds", "Share", "Games"), "lengths")
    parts.heading(
        f"The top score is {number(tallies.mean('top_score'))} {unit}, "
        f"{number(tallies.mean('margin'))} ahead of the next, "
        f"and {percent(tallies.share('shared'))}% of the wins are shared."
    )
    margins = tallies.histogram("margin_is", "watched")
    parts.chart(bars(margins, (f"The top score's margin, in {unit}", "Games")))
    share_table(margins, ("Margin", "Share", "Games"), "margins")
    parts.caption("The Scores page has each bot's final scores.")


def leads(balance: Balance) -> None:
    tallies, unit = balance.tallies, balance.results.game.score_name
    comeback = tallies.share("comeback")
    behind = f", and {comeback.percent}% of the games are won from behind at half-time" if comeback else ""
    parts.heading(f"The lead changes {number(tallies.mean('lead_changes'))} times a game{behind}.")
    chances = {key: each for key, each in balance.standings().items() if each.deals >= _FEWEST_STANDINGS}
    if not chances:
        parts.caption(f"No standing between rounds has come up in {_FEWEST_STANDINGS} deals.")
        return
    parts.chart(grid(chances, (f"Own {unit}", f"The best rival's {unit}"), 0.5))
    steps = f" Each step holds {balance.standing_step} {unit}." * (balance.standing_step > 1)
    parts.caption(
        f"The percentage of seats that went on to win from each standing between rounds.{steps} "
        f"Stronger bots are ahead more often, so this is not what the lead alone is worth."
    )
    named = {f"{own} against {rival}": each for (own, rival), each in chances.items()}
    share_table(named, ("Standing", "Went on to win", "Times"), "standings")


def luck(balance: Balance) -> None:
    if split := balance.luck_and_skill():
        parts.heading(
            f"Among these bots, the deal and the seat account for {split.deal.percent}% of who wins, "
            f"and the bots' strength for {split.skill.percent}%."
        )
        named = {"deal and seat": split.deal, "strength": split.skill, "course of play": split.play}
        parts.chart(bars(named, ("", "Share of the variance")))
        parts.caption(
            "Of the whole field. The deal's part is what stays when another bot takes the seat on the same "
            "luck. The course of play is the rest: how the deal met these very moves, and the bots' chance."
        )
        share_table(named, ("Part", "Share", "Games"), "luck-and-skill")
    else:
        parts.heading("This run cannot tell luck from skill.")
        parts.caption(
            "That takes different bots that play each deal from every seat, in line-ups that meet often, "
            "and hardly any forfeits."
        )
    _effort(balance)


def _effort(balance: Balance) -> None:
    run, doublings = balance.doublings(_read)
    if not doublings:
        parts.heading("What is twice the search worth?")
        graded = dict.fromkeys(
            name for pair in doubled_pairs(list(builtins(balance.results.game))) for name in pair
        )
        parts.caption(
            "Play bots that are named for their effort, and the gain of each doubling appears here."
        )
        if graded and balance.players > 1:
            parts.code(
                _command(
                    balance,
                    "run",
                    "--bots",
                    ",".join(graded),
                    "--players",
                    str(balance.players),
                    "--games",
                    "5k",
                )
            )
        return
    last = doublings[-1]
    parts.heading(
        f"Twice the search, from {last.bot} to {last.doubled}, gains {last.gain.text(0)} Elo "
        f"({counted(last.gain.deals, 'deal')} of the run {run})."
    )
    gains = {f"to {each.doubled}": each.gain for each in doublings}
    parts.chart(bars(gains, ("", "Elo gained by doubling"), as_percent=False))
    parts.table(
        ["From", "To", ">Elo gained", ">Deals"],
        [[each.bot, each.doubled, number(each.gain, 0), f"{each.gain.deals:,}"] for each in doublings],
        "doublings",
    )


TOPICS = {
    "Seats and table sizes": seats,
    "Length and margins": lengths,
    "Leads and comebacks": leads,
    "Luck, skill and effort": luck,
}
