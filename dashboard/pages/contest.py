"""A contest: who has entered, then its final, then its results."""

import streamlit as st

from dashboard import links, live, parts, visit
from dashboard.choices import bot_link
from dashboard.contests import forms
from dashboard.diagnoses import of_contest
from dashboard.ladders import standing
from dashboard.page import StorePage
from sim.for_pages.charts import Interval, bot_colours, interval_chart
from sim.for_pages.common import Estimate, Store, number
from sim.for_pages.results import CENTRE, rank_range
from sim.for_pages.service import Overview, names, overview, sheet_of, tables

_CHOICE, _MOST_DRAWN = "contest shown", 10


def show(store: Store) -> None:
    is_organiser = visit.viewer().is_organiser
    if not (known := names(store)):
        parts.answer("There are no contests yet.")
        parts.text(
            "In a contest, everybody on a roster enters one bot by a deadline, and a final ranks them."
        )
        if is_organiser:
            forms.show_create(store)
        return
    with st.container(horizontal=True):
        seen = overview(store, visit.viewer(), _chosen(known))
        if final := _chosen_final(seen):
            seen = overview(store, visit.viewer(), seen.name, final)
    # Containers keep the forms in their place, with what was typed, when the rest is drawn anew.
    with st.container():
        _show_contest(store, seen)
    with st.container():
        if is_organiser:
            _show_organising(store, seen)
    _follow(store, seen, final)


def _chosen(known: list[str]) -> str:
    if created := st.session_state.pop(forms.CREATED, None):
        st.session_state[_CHOICE] = created
    links.restore(_CHOICE, "contest", known)
    name: str = st.selectbox(
        "Contest", known, key=_CHOICE, label_visibility="collapsed", width=320, persist_state="session"
    )
    links.record("contest", [name])
    return name


def _chosen_final(seen: Overview) -> int | None:
    """None for the latest. A final that has just ended gets a new box, which starts with it."""
    numbers = [str(each.number) for each in reversed(seen.finals)]
    if len(numbers) < 2:
        links.record("final", [])
        return None
    key, labels = (
        f"final of {seen.name} among {len(numbers)}",
        {each: seen.about(int(each)) for each in numbers},
    )
    links.restore(key, "final", numbers)
    chosen = st.selectbox(
        "Final", numbers, format_func=labels.__getitem__, key=key, label_visibility="collapsed", width=320
    )
    links.record("final", [] if chosen == numbers[0] else [chosen])
    return None if chosen == numbers[0] else int(chosen)


def _show_contest(store: Store, seen: Overview) -> None:
    parts.answer(seen.sentence)
    parts.caption(f"{seen.terms} Times are in {seen.zone}." if seen.authors else seen.terms)
    for warning in filter(None, (seen.message, seen.token_warning)):
        parts.warning(warning)
    _show_own(seen)
    if seen.games_in_all:
        st.progress(min(1.0, seen.games_played / seen.games_in_all))
    if seen.state == "playing":
        standing.show_runner_state(store)
    if seen.final:
        _show_results(store, seen)
    elif seen.entered:
        parts.heading("Entries")
        parts.table(*tables.entries_table(seen))
    absent = tables.absent_table(seen)
    if absent.rows and visit.viewer().is_organiser:
        parts.heading("Without an entry")
        parts.table(*absent)
    if seen.late_uploads:
        parts.heading("Late uploads")
        parts.table(*tables.late_table(seen))
        parts.caption(tables.late_legend(seen))
    if seen.final and seen.entered and visit.viewer().is_organiser:
        _show_alike(seen)
        of_contest.show_all(store, seen)


def _show_own(seen: Overview) -> None:
    if not (own := seen.own):
        viewer = visit.viewer()
        if seen.state == "open" and viewer.role == "author":
            parts.note(f"{viewer.name} is not on the roster. Ask the organiser.")
        elif seen.state == "open" and viewer.role == "visitor":
            parts.note(parts.Link("Sign in", links.SIGN_IN), " to see your entry and your own deadline.")
        return
    if own.bot:
        said = [f"Your entry is {own.handle}, received {seen.time(own.submitted)} (receipt {own.receipt})."]
    else:
        said = [f"You have no entry: {own.reason}." if own.reason else "You have no entry."]
    if own.score and own.score.rank_low:
        field = sum(line.score is not None for line in seen.authors)
        said.append(f"Its rank is {rank_range(own.score.rank_low, own.score.rank_high)} of {field}.")
    if own.is_excluded:
        said.append("The organiser held this final without it.")
    if own.extension:
        said.append(f"Your deadline was extended to {seen.time(own.extension)}.")
    if seen.state == "open":
        submit = parts.Link("submit", "./submit")
        parts.note(" ".join(said), " The last accepted bot that you ", submit, " for this game counts.")
    else:
        parts.note(" ".join(said))


def _show_results(store: Store, seen: Overview) -> None:
    if seen.has_several_finals:
        parts.heading(seen.about(seen.final))
    scored = [(line, line.score, f"{line.author}/{line.bot}") for line in seen.authors if line.score]
    colours = bot_colours(sorted(label for *_, label in scored))
    ratings = [
        Interval(line.author, number(Estimate.of(vars(score), "elo")), colours[label])
        for place, (line, score, label) in enumerate(scored)
        if score.elo is not None and (place < _MOST_DRAWN or line.author == seen.you)
    ]
    if len(ratings) > 1:
        parts.chart(interval_chart(ratings, "Elo in the final, with its 95% interval", reference=CENTRE))
        if len(scored) > _MOST_DRAWN:
            parts.caption(f"The chart shows the best {_MOST_DRAWN} of the {len(scored)} entries.")
    if scored:
        headings, rows, _ = tables.ranking_table(seen)
        cells = []
        for (rank, author, *rest), (_, score, label) in zip(rows, scored, strict=False):
            address = bot_link(score.disqualified_in or seen.run or score.built_in_run, label)
            cells.append([rank, parts.Link(str(author), address, colour=colours[label]), *rest])
        parts.table(headings, [*cells, *rows[len(cells) :]], with_download=False)
        parts.caption(tables.RANKING_LEGEND)
    with st.container(horizontal=True, vertical_alignment="center"):
        file = f"{seen.name} final {seen.final}.csv" if seen.final > 1 else f"{seen.name}.csv"
        st.download_button("Download the result sheet", sheet_of(seen), file, "text/csv", on_click="ignore")
        if seen.run:
            parts.text(parts.Link("Open the final's run", links.link_to("ranking", run=seen.run)))
    if (shares := tables.shares_table(seen)).rows:
        parts.heading("Against the built-in bots")
        parts.table(*shares, with_download=False)
        parts.caption(tables.shares_legend(seen))
    with st.container():
        of_contest.show_own(store, seen, colours)


def _show_alike(seen: Overview) -> None:
    parts.heading("Entries that play alike")
    parts.text(tables.alike_sentence(seen.comparison))
    if seen.comparison and seen.comparison.alike:
        for table in (tables.pairs_table(seen.comparison), tables.like_references_table(seen.comparison)):
            if table.rows:
                parts.table(*table)
        parts.caption(tables.ALIKE_LEGEND)


def _show_organising(store: Store, seen: Overview) -> None:
    with st.container():  # beside the forms, which is where the organiser is looking
        if done := st.session_state.pop(forms.DONE, None):
            parts.note(done)
        if seen.state == "stopped" and seen.job:
            forms.show_resume(store, seen.job)
    if seen.state in ("open", "closing") and not seen.closed_early:
        with parts.folded("Add someone"):
            forms.show_add(store, seen)
        with parts.folded("Extend the deadline"):
            forms.show_extend(store, seen)
        with parts.folded("Close early"):
            forms.show_close(store, seen)
    if seen.state in ("done", "stopped") and seen.entered:
        with parts.folded("Hold the final again"):
            forms.show_again(store, seen)
    with parts.folded("New contest"):
        forms.show_create(store)


def _follow(store: Store, seen: Overview, final: int | None) -> None:
    sentence = seen.sentence  # it tells the time that is left

    def is_outdated() -> bool:
        latest = overview(store, visit.viewer(), seen.name, final)
        return (latest, latest.sentence) != (seen, sentence)

    if seen.state != "done":
        live.keep_drawing("contest", lambda: None, is_outdated, 5 if seen.state == "open" else 2)


PAGE = StorePage("Contest", "contest", 120, show)
