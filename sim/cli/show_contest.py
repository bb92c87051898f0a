"""Contests, in the terminal."""

from sim.cli.output import print_json, print_table, say, warn
from sim.reports.tables import Table
from sim.service.access import ORGANISER
from sim.service.contests import tables
from sim.service.contests.overview import Overview, names, overview
from sim.store import Store


def show_change(store: Store, name: str, sentence: str, as_json: bool) -> None:
    if as_json:
        show_contest(store, name, as_json)
    else:
        say(sentence, "bold")
        _show_what_is_needed(overview(store, ORGANISER, name), as_json)


def show_contest(
    store: Store, name: str, as_json: bool, with_tables: bool = True, final: int | None = None
) -> None:
    seen = overview(store, ORGANISER, name, final)
    if as_json:
        print_json({**seen.model_dump(mode="json", exclude={"you"}), "sentence": seen.sentence})
    else:
        say(seen.sentence, "bold")
        say(seen.terms)
        if with_tables:
            _show_tables(seen)
    _show_what_is_needed(seen, as_json)


def _show_what_is_needed(seen: Overview, as_json: bool) -> None:
    if seen.state in ("closing", "playing") and not as_json:
        say("The final is played by `alea serve`, which must be running on this store.")
    if seen.message:
        warn(f"{seen.message} Resume the final on the page Contest, or use `alea contest again`.")
    if seen.token_warning:
        warn(seen.token_warning)


def _show_tables(seen: Overview) -> None:
    if seen.has_several_finals:
        for each in seen.finals:
            say(
                f"{seen.about(each.number)}: "
                + ("below." if each.number == seen.final else f"--final {each.number}")
            )
    if seen.final:
        _show_table("Ranking", tables.ranking_table(seen), tables.RANKING_LEGEND)
    else:
        _show_table("Entries", tables.entries_table(seen), f"Times are in {seen.zone}.")
    if seen.run:
        say(f"The final is the run {seen.run}.", "dim")
    _show_table("Against the built-in bots", tables.shares_table(seen), tables.shares_legend(seen))
    _show_table("Without an entry", tables.absent_table(seen), "")
    _show_table("Late uploads", tables.late_table(seen), tables.late_legend(seen))
    if seen.final and seen.entered:
        say("\nEntries that play alike", "bold")
        say(tables.alike_sentence(seen.comparison))
    if seen.comparison and seen.comparison.alike:
        for table in (tables.pairs_table(seen.comparison), tables.like_references_table(seen.comparison)):
            if table.rows:
                say()
                print_table(*table.as_text())
        say(tables.ALIKE_LEGEND, "dim")


def _show_table(title: str, table: Table, legend: str) -> None:
    if table.rows:
        say(f"\n{title}", "bold")
        print_table(*table.as_text())
        say(legend, "dim")


def show_contests(store: Store, as_json: bool) -> None:
    found = [overview(store, ORGANISER, name) for name in names(store)]
    if as_json:
        shown = {"name", "game", "players", "zone", "deadline", "state", "roster", "entered", "run"}
        print_json({"contests": [seen.model_dump(mode="json", include=shown) for seen in found]})
    elif found:
        rows = [
            [one.name, one.setting, one.time(one.deadline), one.state, f"{one.entered} of {one.roster}"]
            for one in found
        ]
        print_table(["Contest", "Game", "Deadline", "State", ">Entered"], rows)
    else:
        say(f"There are no contests in {store}. Make one with `alea contest create`.")
