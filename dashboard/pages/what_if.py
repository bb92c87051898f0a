"""What would another rule, deck or table size change?"""

import shlex
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import streamlit as st

from dashboard import links, live, next_steps, parts, visit
from dashboard.frame import about_run
from dashboard.page import StorePage
from sim.for_pages.charts import GREY, SEAT, Interval, difference_chart, variant_map
from sim.for_pages.common import AleaError, Store
from sim.for_pages.results import (
    COMPLETE,
    Confirmation,
    Measure,
    Revision,
    Row,
    SweepFolder,
    SweepResults,
    games_to_try,
    retrials_of,
    run,
    sweep_names,
)
from sim.for_pages.results import sweep as report
from sim.for_pages.service import VISITOR, Launch, visibility


def show(store: Store) -> None:
    names = _newest_first(store)
    if not names:
        _show_how_to_sweep(store)
        return
    chooser, baselines = st.columns(2, vertical_alignment="bottom")
    with chooser:
        name = links.choose("Sweep", "sweep", {name: name for name in names})
    try:
        folder = SweepFolder(store, name)
        revision = folder.revision()
        with baselines:
            baseline = _choose_baseline(folder)
        sweep = _read(str(store), name, baseline, revision)
    except AleaError as error:
        parts.failure("This sweep cannot be read.", error)
        return
    parts.caption(f"{report.setting(sweep)} · {folder.record.created.astimezone():%d %b %Y, %H:%M}")
    with st.container(key="alea-warnings"):
        has_job = sweep.state != COMPLETE and about_run.show_job_of(store, name)
        warnings = report.warnings if visit.viewer().is_organiser else _public_warnings
        parts.warnings([*warnings(sweep, not has_job), *filter(None, [report.weak_play(sweep)])])
    with st.container():
        _show_sweep(sweep)
    if visit.is_service() and visit.viewer().is_organiser:
        sweeping, searching = (links.link_to("launch", kind=kind) for kind in ("Sweep", "Search for rules"))
        parts.caption(
            parts.Link("Start another sweep", sweeping),
            ", or ",
            parts.Link("let Alea search for rules that reach a goal", searching),
            ".",
        )
    if sweep.state != COMPLETE:
        live.follow(folder, revision)


def _choose_baseline(folder: SweepFolder) -> str:
    return links.choose(
        "Compare with", "baseline", {each.label: each.label for each in folder.record.variants}
    )


def _newest_first(store: Store) -> list[str]:
    def age(name: str) -> float:
        try:
            return -SweepFolder(store, name).record.created.timestamp()
        except AleaError:
            return 0

    return sorted(sweep_names(store), key=age)


@st.cache_resource(max_entries=4, show_spinner=False)
def _read(root: str, name: str, baseline: str, revision: Revision) -> SweepResults:
    """The sweep is whole: its seed and its notes must pass through `visibility`."""
    return SweepResults(SweepFolder(Store(Path(root)), name), baseline)


def _public_warnings(sweep: SweepResults, with_progress: bool) -> list[str]:
    """Without commands and bots' messages. An author finds their own on the pages of a variant's run."""
    found = [report.progress_warning(sweep)] if with_progress and sweep.state != COMPLETE else []
    for variant in sweep.variants:
        if variant.results and variant.results.is_complete:
            seen = visibility.results_seen_by(VISITOR, variant.results)
            found += [f"With {variant.label}: {each}" for each in run.warnings(seen, with_commands=False)]
    return found


def _show_how_to_sweep(store: Store) -> None:
    where = "" if store == Store.named() else f" --results {shlex.quote(str(store))}"
    parts.answer("There are no sweeps yet.")
    if not visit.viewer().is_organiser:
        parts.caption("A sweep plays variants of a game on the same luck. The organiser can start one.")
        return
    parts.caption("A sweep plays variants of a game on the same luck, and shows here what each one changes.")
    if visit.is_service():
        next_steps.point_to_launch("Sweep", "Start a sweep")
        next_steps.point_to_launch("Search for rules", "Let Alea search for rules that reach a goal")
        return
    parts.caption("Make one in a terminal, then reload this page.")
    for purpose, command in (
        ("Try a rule", "alea sweep chip-trick --vary limit=21,19,23 --bots champion"),
        (
            "Try a rule at each table size",
            "alea sweep 216 --vary players=2,3,4 --vary target=100,150 --bots expert --games 20k",
        ),
    ):
        parts.heading(purpose)
        parts.code(command + where)


def _show_sweep(sweep: SweepResults) -> None:
    parts.answer(report.verdict(sweep))
    for said in report.by_table_size(sweep):
        parts.finding(said)
    _show_second_opinions(sweep)
    if sweep.comparisons:
        # The measure that the verdict leads with opens first.
        leading = [row.measure for row in sweep.main_changes(sweep.asked_rows)[:1]]
        measures = {report.title(measure): measure for measure in [*leading, *sweep.measures]}
        _show_measure(sweep, links.choose("Measure", "measure", measures))
    if clear := [row for row in sweep.rows if sweep.is_clear(row)]:
        parts.heading("All that clearly changes")
        parts.table(*report.differences(sweep, clear))
    parts.heading("The variants")
    stored = [each.run_name for each in sweep.variants if each.results]
    addresses = {name: links.link_to("", run=name) for name in stored}
    parts.table(*report.variants(sweep, lambda name: parts.Link(name, addresses.get(name, ""))))
    viewer = visit.viewer()
    for note in visibility.notes_seen_by(viewer, report.notes(sweep)):
        parts.note(note)
    seed = visibility.seed_of_sweep(viewer, sweep)
    parts.caption(f"{run.INTERVALS} Seed: {seed}")


def _show_second_opinions(sweep: SweepResults) -> None:
    tried = retrials_of(sweep, lambda other: _read(str(other.store), other.name, "", other.revision()))
    is_long = len(tried.each) > 2 and all(each.outcome == Confirmation.CONFIRMED for each in tried.each)
    with parts.folded("Confirmed: a second bot finds all of this too") if is_long else nullcontext():
        for said in report.second_opinions(sweep, tried):
            parts.html(f'<div class="alea-retrial">{parts.escaped(str(said))}</div>')
    if games := games_to_try(sweep, tried):
        given: dict[str, Any] = {"bots": (tried.bot,), "like": sweep.name, "games": games}
        has_played = any(each.again for each in tried.each)
        label = "Let the second bot play more games" if has_played else "Try it again with a second bot"
        next_steps.offer_launch(label, Launch(kind="sweep", game=sweep.game.name, **given))


def _show_measure(sweep: SweepResults, measure: Measure) -> None:
    own = [row for row in sweep.rows if row.measure == measure]
    if sweep.is_grid:
        _draw_grid(sweep, measure, own)
    elif rows := [row for row in own if row.difference]:
        drawn = [
            Interval(row.variant.label, report.difference(row), SEAT if sweep.is_clear(row) else GREY)
            for row in rows
        ]
        title = f"Difference, in {report.unit(sweep, measure)}"
        parts.chart(difference_chart(drawn, title))
        parts.caption(
            f"The dotted line is {sweep.baseline.label}, and clear differences are coloured. "
            "The sentence at the top picks the largest of many differences, so it gives wider ranges."
        )
    else:
        parts.caption(f"There is nothing to compare this with in {sweep.baseline.label}.")
    parts.table(*report.measure_table(sweep, measure))
    parts.caption(" ".join(report.legend(sweep)))


def _draw_grid(sweep: SweepResults, measure: Measure, rows: list[Row]) -> None:
    cells = {row.variant.place: (row.variant.values, report.quantity(measure, row.estimate)) for row in rows}
    centre, words = report.centre(sweep, measure)
    parts.chart(variant_map(list(cells.values()), centre))
    parts.caption(f"{report.heading(sweep, measure)}. Purple is above {words}, and orange is below.")


PAGE = StorePage("What if", "what-if", 70, show)
