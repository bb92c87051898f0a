"""One challenge: how it stands, and then its verdict and its games."""

from dashboard import examples, links, live, parts, visit
from dashboard.choices import read_run
from dashboard.ladders import asked_jobs, standing
from sim.for_pages.common import Store, Verdict, counted
from sim.for_pages.games import get_game
from sim.for_pages.ladders import Challenge, challenging
from sim.for_pages.results import INTERVALS, Duel, duel
from sim.for_pages.results import run as report

_LOOK_SECONDS = 1


def show(store: Store, linked: str) -> None:
    number = asked_jobs.linked_number("challenge", linked)

    def now() -> Challenge:
        return challenging.by_number(store, visit.viewer(), number)

    seen = now()
    if seen.duel:
        parts.answer(in_words(seen))
    else:
        live.keep_drawing(
            "challenge", lambda: _show_progress(store, now()), lambda: bool(now().duel), _LOOK_SECONDS
        )
    players, game = seen.spec.players, get_game(seen.spec.bots[0].game)
    own, rival = (
        parts.Link(f"{bot.label}@{bot.short_version}", standing.link(bot, players)) for bot in seen.spec.bots
    )
    ladder = links.link_to("ladder", game=game.name, players=players)
    setting = parts.Link(f"the ladder of {game.title} for {counted(players, 'player')}", ladder)
    parts.text(own, " challenged ", rival, " on ", setting, ".")
    if seen.duel:
        _show_games(store, seen.duel, seen.run)


def in_words(challenge: Challenge) -> Verdict:
    if challenge.duel:
        return duel.verdict(challenge.duel)
    return Verdict(f"Challenge {challenge.job.id} {asked_jobs.state_in_words(challenge.job)}")


def _show_progress(store: Store, challenge: Challenge) -> None:
    parts.answer(in_words(challenge))
    asked_jobs.show_progress(store, challenge.job, "Both bots' pages link to it.")


def _show_games(store: Store, result: Duel, run: str) -> None:
    parts.caption(
        f"{INTERVALS} A duel compares only these two bots, so its gap can differ from that on the ladder."
    )
    if not run:
        parts.note("Its games are no longer in the store, so they cannot be replayed.")
        return
    results = read_run(store, run)
    parts.text(
        parts.Link("Replay any of its games", links.link_to("replay", run=run)),
        ", or see ",
        parts.Link("their statistics", links.link_to("bot", run=run, bot=result.a.name)),
        ".",
    )
    for number, side in enumerate((result.a, result.b)):
        if side.disqualified:
            parts.warning(f"{side.name} was disqualified: {results.why_disqualified(number)}.")
        if side.faults:
            parts.heading(f"Faults of {side.name}")
            kinds = report.fault_counts(side.fault_kinds)
            parts.text(f"It forfeited {counted(side.faults, 'time')} ({kinds}). Here are some:")
            examples.show_faults(results, side.name)
    examples.show_worst_losses(results, result.a.name, f"Worst losses of {result.a.name}")
