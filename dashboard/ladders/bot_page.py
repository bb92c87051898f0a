"""A bot's own page: its place, its diagnosis, its record, its faults, replays and history."""

import streamlit as st

from dashboard import examples, links, live, parts, rivals
from dashboard.choices import bot_link, read_run
from dashboard.diagnoses import of_bot
from dashboard.ladders import challenge_form, history, standing
from sim.for_pages.charts import GREY, Interval, duration, interval_chart
from sim.for_pages.common import Store, Verdict, counted, percent, unknown
from sim.for_pages.games import HOUSE, Game, game_names, get_game
from sim.for_pages.ladders import BotRecord, record_of
from sim.for_pages.results import BotVersion, Registry, suffix
from sim.for_pages.results import run as report
from sim.for_pages.service import Ladder, Rung, bot_choices

_MOST_DRAWN, _LOOK_SECONDS = 12, 5


def show(store: Store, label: str) -> None:
    game, bot = _find(store, label)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        players = standing.choose_players(game)
        whole = links.link_to("ladder", game=game.name, players=players)
        parts.text(parts.Link(f"The whole ladder of {game.title}", whole))

    def now() -> tuple[object, ...]:
        board, arrivals = standing.read(store, game.name, players)
        return board, [(each.bot, each.state) for each in arrivals]

    seen, ladder = now(), standing.read(store, game.name, players)
    rung = next((each for each in ladder.board.rungs if each.label == label), None)
    is_current = label in bot_choices(store, game.name)
    with st.container():
        _lead(bot, rung, ladder, is_current)
    live.keep_drawing("bot", lambda: None, lambda: now() != seen, _LOOK_SECONDS)
    with st.container():
        challenge_form.show(store, bot, players, is_current)
    colour = standing.colours(ladder.board).get(label, GREY)
    with st.container():
        of_bot.show(store, bot, players, is_current, colour)
    if rung:
        record = record_of(store, ladder.board, rung)
        _show_record(record, rung, ladder, players)
        _show_games(store, record)
    history.show(store, players, bot, colour)


def _find(store: Store, label: str) -> tuple[Game, BotVersion]:
    """Its latest version, also if it has retired. A link without a game means the first that has the bot."""
    linked, known = st.query_params.get("game"), dict[str, BotVersion]()
    if linked and linked not in game_names():
        raise unknown("game", linked[:80], game_names())
    for name in [linked] if linked else game_names():
        known |= {each.bot.label: each.bot for each in Registry(store).versions() if each.bot.game == name}
        known |= bot_choices(store, name)
        if label in known:
            return get_game(name), known[label]
    raise unknown("bot", label[:120], known)


def _lead(bot: BotVersion, rung: Rung | None, ladder: Ladder, is_current: bool) -> None:
    if rung:
        parts.answer(standing.place_in_words(rung, ladder.board))
    elif arrival := next((each for each in ladder.arrivals if each.bot == bot), None):
        parts.answer(Verdict(f"{bot.label} {standing.state_in_words(arrival)}"))
    else:
        parts.answer(f"{bot.label} {'is not on this ladder' if is_current else 'has retired'}.")
    if bot.description:
        parts.quote(bot.description)
    kind = "A summit: a strong built-in bot" if standing.is_summit(bot) else "Built in"
    version = rung.bot if rung else bot
    facts = [kind if bot.builtin else f"By {bot.author}", f"Version {version.short_version}"]
    if version.params:
        facts.append(f"Parameters {suffix(version.params)}")
    if rung and rung.seconds_a_decision:
        facts.append(f"Thinks {duration(rung.seconds_a_decision)} for each decision")
    parts.caption(" · ".join(facts))
    if rung and rung.flag and rung.rank_low is not None:
        parts.warning(f"Be careful with its rating: {rung.flag}.")
    if rung and standing.is_provisional(rung):
        parts.note(standing.PROVISIONAL_MEANS)


def _show_record(record: BotRecord, rung: Rung, ladder: Ladder, players: int) -> None:
    parts.heading("Against today's field")
    if record.unreadable:
        parts.warning(f"This leaves out {counted(record.unreadable, 'run')} whose games are no longer there.")
    colours = standing.colours(ladder.board) | {HOUSE: GREY}
    field = [each.bot for each in ladder.board.rungs if each != rung] + [each.bot for each in ladder.arrivals]
    cells = {
        bot.label: parts.Link(bot.label, standing.link(bot, players), colour=colours.get(bot.label, GREY))
        for bot in (field if players > 1 else [])  # alone at its table, a bot meets only the house
    }
    drawn = [Interval(name, percent(share), colours[name], "win") for name, share in record.shares.items()]
    if drawn:
        parts.chart(interval_chart(drawn[:_MOST_DRAWN], "Its share of the two bots' wins", 50))
    if drawn[_MOST_DRAWN:]:
        parts.caption(f"The chart shows the best {_MOST_DRAWN} of the {len(drawn)} rivals that it has met.")
    rows: list[list[parts.Cell]] = [
        [
            cells.get(name, name),
            percent(share),
            rivals.standing(share._asdict()),
            share.occasions,
            share.deals,
        ]
        for name, share in record.shares.items()
    ]
    thrown_out = {each.label for each in ladder.board.rungs if each.run and each.elo is None}
    for name in (name for name in cells if name not in record.shares):
        why = "no games that count" if {name, rung.label} & thrown_out else "not met yet"
        rows.append([cells[name], "", why, "", ""])
    if not rows:
        parts.caption("It has no games that count yet.")
        return
    parts.table(["Rival", ">Share of wins %", "Standing", ">Wins of either", ">Deals"], rows, "record")
    parts.caption(
        "Of the games that this bot or the rival won at the same table, the share that this bot won. "
        f"Only today's versions count. {report.INTERVALS}"
    )


def _show_games(store: Store, record: BotRecord) -> None:
    if not record.appearances:
        return
    parts.heading("Faults")
    games = f"the {record.games:,} games that this record comes from"
    if faulty := next((each for each in record.appearances if each.faults), None):
        forfeits, kinds = record.faults.total(), report.fault_counts(record.faults)
        parts.text(f"It forfeited {forfeits:,} of {games} ({kinds}). Here are some:")
        examples.show_faults(read_run(store, faulty.run), faulty.label)
    else:
        parts.text(f"It had no fault in {games}.")
    first = record.appearances[0]
    results = read_run(store, first.run)
    examples.show_output(results, first.label)
    examples.show_worst_losses(results, first.label)
    parts.text(
        "You can also ",
        parts.Link("replay any other game of that run", links.link_to("replay", run=first.run)),
        ", or see ",
        parts.Link("its seats and scores there", bot_link(first.run, first.label)),
        ".",
    )
