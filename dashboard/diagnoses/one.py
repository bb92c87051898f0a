"""One diagnosis: how it stands, and then what it found."""

import streamlit as st

from dashboard import links, live, parts, visit
from dashboard.diagnoses import findings
from dashboard.ladders import asked_jobs, standing
from sim.for_pages.charts import bot_colours
from sim.for_pages.common import Store, Verdict, counted, listed
from sim.for_pages.diagnoses import DiagnosisJob, Outcome, reading, report, trials
from sim.for_pages.results import BotVersion, Registry
from sim.for_pages.service import Job

_LOOK_SECONDS = 2


def show_linked(store: Store, linked: str) -> None:
    """As a page of its own."""
    seen = reading.by_number(store, visit.viewer(), asked_jobs.linked_number("diagnosis", linked))
    bot, contest = seen.spec.bot, seen.spec.contest
    on_ladder = standing.colours(standing.read(store, bot.game, seen.spec.players).board)
    show(store, seen, (bot_colours([bot.label]) | on_ladder)[bot.label], leads_the_page=True)
    if contest:
        parts.text(
            "Go to ", parts.Link(f"the contest {contest}", links.link_to("contest", contest=contest)), "."
        )
    else:
        parts.text(
            "Go to ", parts.Link(f"the page of {bot.label}", standing.link(bot, seen.spec.players)), "."
        )


def show(store: Store, seen: DiagnosisJob, colour: str, leads_the_page: bool = False) -> None:
    if not seen.outcome:
        _follow(store, seen.job.id, leads_the_page)
        return
    _say(in_words(seen), leads_the_page)
    parts.caption(_about(seen.spec.bot, seen.job, seen.outcome))
    _tell_of_newer_version(store, seen.spec.bot)
    if seen.outcome.why_none:
        parts.warning(seen.outcome.why_none)
    if seen.outcome.diagnosis:
        findings.show(seen.outcome.diagnosis, colour)


def in_words(seen: DiagnosisJob) -> Verdict:
    bot = seen.spec.bot
    if not seen.outcome:
        state = asked_jobs.state_in_words(seen.job)
        return Verdict(f"The diagnosis of {bot.label}@{bot.short_version} {state}")
    if not seen.outcome.diagnosis:
        return Verdict(f"{bot.label} could not be diagnosed")
    return report.verdict(seen.outcome.diagnosis)


def _say(verdict: Verdict, leads_the_page: bool) -> None:
    (parts.answer if leads_the_page else parts.finding)(verdict)


def _follow(store: Store, number: int, leads_the_page: bool) -> None:
    def now() -> DiagnosisJob:
        return reading.by_number(store, visit.viewer(), number)

    def draw() -> None:
        if (seen := now()).outcome:
            st.rerun()
        _say(in_words(seen), leads_the_page)
        if seen.job.total:
            st.progress(min(1.0, seen.job.done / seen.job.total))
        turn = "It is played when the service has nothing more urgent to do." if seen.spec.contest else ""
        asked_jobs.show_progress(store, seen.job, turn)

    live.keep_drawing("diagnosis", draw, lambda: False, _LOOK_SECONDS)


def _about(bot: BotVersion, job: Job, outcome: Outcome) -> str:
    day = f", made on {job.ended.astimezone():%d %b %Y}" if job.ended else ""
    said = [f"This diagnosis is of {bot.label}@{bot.short_version}{day}."]
    if outcome.diagnosis:
        setting = outcome.diagnosis.setting
        said.append(f"{trials.table(setting)}: {counted(setting.games, 'game')}.")
        if setting.is_cut_short:
            said.append("More would have taken too long.")
    if outcome.left_out:
        said.append(f"Left out, after being disqualified here: {listed(outcome.left_out)}.")
    return " ".join([*said, "Only the bot's author and the organiser can see this."])


def _tell_of_newer_version(store: Store, bot: BotVersion) -> None:
    for current in (entry.bot for entry in Registry(store).standing(bot.game)):
        if current.label == bot.label and current.version != bot.version:
            parts.note(
                f"{bot.label} has a newer version now, {current.short_version}. "
                f"This diagnosis is of {bot.short_version}."
            )
