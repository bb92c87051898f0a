"""One bot's games of a run that are worth a look, each leading to its replay."""

from typing import Any

from dashboard import links, parts, sheet
from sim.for_pages.results import FAULT, OUTPUT, Loss, Results, losses, worst_losses


def show_faults(results: Results, name: str) -> None:
    faults = _examples(results, FAULT, name)
    rows = [
        [_replay(results, each), each["seat"], each["kind"].replace("_", " "), each["message"] or ""]
        for each in faults
    ]
    parts.table([">Game", ">Seat", "Kind", "Message"], rows, "faults")
    tracebacks = dict.fromkeys(each["traceback"] for each in faults if each["traceback"])
    if tracebacks and not sheet.current():  # they quote the bot's source
        with parts.folded("Tracebacks"):
            for traceback in tracebacks:
                parts.code(traceback)


def show_worst_losses(results: Results, name: str, heading: str = "Worst losses") -> None:
    def link(loss: Loss) -> parts.Link:
        return parts.Link(loss.game, address_of_loss(results, loss, loss.seat))

    if worst := worst_losses(results).get(name):
        parts.heading(heading)
        table = losses.table(worst, results.game.score_name, link)
        parts.table(table.headings, table.rows, "worst-losses")
        notes = [losses.CHANCE_EXPLAINED] if losses.has_chances(worst) else []
        if not sheet.current():
            notes.append("A game's number leads to its replay.")
        if notes:
            parts.caption(" ".join(notes))


def address_of_loss(results: Results, loss: Loss, seat: int | str) -> str:
    """The replay opens where the bot held its lead."""
    seat = "all" if seat == results.manifest.players else seat  # the house has no view
    step = {"step": loss.lead.move} if loss.lead else {}
    return links.link_to("replay", run=results.name, game=loss.game, seat=seat, **step)


def show_output(results: Results, name: str) -> None:
    if printed := _examples(results, OUTPUT, name):
        with parts.folded("A sample of what it printed"):
            parts.code(printed[0]["message"])


def _replay(results: Results, example: dict[str, Any]) -> parts.Link:
    address = links.link_to("replay", run=results.name, game=example["game"], seat=example["seat"])
    return parts.Link(example["game"], address)


def _examples(results: Results, reason: str, name: str) -> list[dict[str, Any]]:
    return results.examples(reason).filter(bot=name).to_dicts()
