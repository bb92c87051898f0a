"""Contests, in the terminal."""

from sim.cli.output import print_json, print_table, say, warn
from sim.service.access import ORGANISER
from sim.service.contests import tables
from sim.service.contests.overview import Overview, names, overview
from sim.store import Store


def show_contest(store: Store, name: str, as_json: bool, with_tables: bool = True) -> None:
    seen = overview(store, ORGANISER, name)
    if as_json:
        print_json({**seen.model_dump(mode="json", exclude={"you"}), "sentence": seen.sentence})
    else:
        say(seen.sentence, "bold")
        say(seen.terms)
        if with_tables:
            _show_tables(seen)
        if seen.state in ("closing", "playing"):
            say("`alea serve` does the rest, while it runs on this store.")
    if seen.message:
        warn(f"{seen.message} Resume the final on the service's Contest page.")
    if seen.token_warning:
        warn(seen.token_warning)


def _show_tables(seen: Overview) -> None:
    is_done, run = seen.state == "done", f" The final is the run {seen.run}." * bool(seen.run)
    for title, (headings, rows), legend in (
        ("Ranking", tables.ranking_table(seen), tables.RANKING_LEGEND + run)
        if is_done
        else ("Entries", tables.entries_table(seen), f"Times are in {seen.zone}."),
        ("Against the built-in bots", tables.shares_table(seen), tables.shares_legend(seen)),
        ("Without an entry", tables.absent_table(seen), ""),
    ):
        if rows:
            say(f"\n{title}", "bold")
            print_table(headings, rows)
            say(legend, "dim")


def show_contests(store: Store, as_json: bool) -> None:
    found = [overview(store, ORGANISER, name) for name in names(store)]
    if as_json:
        shown = {"name", "game", "players", "zone", "deadline", "state", "roster", "entered", "run"}
        print_json({"contests": [seen.model_dump(mode="json", include=shown) for seen in found]})
    elif found:
        print_table(
            ["Contest", "Game", "Deadline", "State", ">Entered"],
            [
                [
                    seen.name,
                    seen.setting,
                    seen.time(seen.deadline),
                    seen.state,
                    f"{seen.entered} of {seen.roster}",
                ]
                for seen in found
            ],
        )
    else:
        say(f"There are no contests in {store}. Make one with `alea contest create`.")
