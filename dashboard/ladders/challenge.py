"""One challenge: how it stands, and then its verdict and its games."""

from dashboard import examples, links, live, parts, visit
from dashboard.choices import read_run
from dashboard.ladders import standing
from sim.for_pages.common import Store, Verdict, counted
from sim.for_pages.games import get_game
from sim.for_pages.ladders import Challenge, challenging
from sim.for_pages.results import INTERVALS, Duel, duel
from sim.for_pages.results import run as report
from sim.for_pages.service import NotFoundError

_LOOK_SECONDS = 1
_STOPPED = "was stopped by the organiser"
_STATES = {
    "queued": "waits for its turn",
    "running": "is being played",
    "cancelling": _STOPPED,
    "cancelled": _STOPPED,
    "failed": "could not be played; tell the organiser",
}


def show(store: Store, linked: str) -> None:
    if not (linked.isascii() and linked.isdigit() and len(linked) < 20):
        raise NotFoundError(f"There is no challenge {linked[:40]!r}. A bot's page lists its challenges.")

    def now() -> Challenge:
        return challenging.by_number(store, visit.viewer(), int(linked))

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
    return Verdict(f"Challenge {challenge.job.id} {_STATES[challenge.job.state]}")


def _show_progress(store: Store, challenge: Challenge) -> None:
    job = challenge.job
    parts.answer(in_words(challenge))
    if job.message:
        parts.warning(job.message)
    if job.is_active:
        standing.show_runner_state(store)
        so_far = f"{counted(job.done, 'game')} so far. " if job.done else ""
        parts.caption(f"{so_far}It goes on if you close this page. Both bots' pages link to it.")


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
