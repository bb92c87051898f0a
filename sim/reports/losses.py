"""A bot's worst losses, in words and as a table."""

from collections.abc import Callable, Sequence

from sim.phrases import Quantity, counted, percent
from sim.reports.tables import Cell, Table
from sim.tournament.losses import Lead, Loss

CHANCE_EXPLAINED = "The chance to win is how often the bot won in this run's cases of about the same scores."


def _amount(count: int, score_name: str) -> str:
    return f"1 {score_name.removesuffix('s')}" if count == 1 else f"{count:,} {score_name}"


def _led(lead: Lead, score_name: str) -> str:
    return f"led by {_amount(lead.size, score_name)} after round {lead.round}"


def _chance(lead: Lead | None) -> Quantity | None:
    return percent(lead.chance) if lead and lead.chance else None


def sentence(loss: Loss, score_name: str) -> str:
    """Without its full stop."""
    if not loss.lead:
        return f"Worst loss of {loss.bot}, by {_amount(loss.margin, score_name)}"
    said = f"Worst loss of {loss.bot}: it {_led(loss.lead, score_name)}"
    if chance := loss.lead.chance:
        said += f". From such scores it won {_chance(loss.lead)} of {counted(chance.occasions, 'time')}"
    return said


def table(
    losses: Sequence[Loss], score_name: str, game_cell: Callable[[Loss], Cell], with_bot: bool = False
) -> Table:
    """A column that would be empty is left out."""
    leads = [loss.lead for loss in losses]
    columns: dict[str, Sequence[Cell]] = {
        "Game": [game_cell(loss) for loss in losses],
        "Bot": [loss.bot if with_bot else "" for loss in losses],
        ">Seat": [loss.seat for loss in losses],
        "Before it lost": [_led(lead, score_name) if lead else "" for lead in leads],
        ">Chance to win %": [_chance(lead) or "" for lead in leads],
        ">Cases": [lead.chance.occasions if lead and lead.chance else "" for lead in leads],
        f">{score_name.capitalize()} behind at the end": [loss.margin for loss in losses],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cell != "" for cell in cells)}
    return Table(list(filled), list(zip(*filled.values(), strict=True)))


def has_chances(losses: Sequence[Loss]) -> bool:
    return any(_chance(loss.lead) for loss in losses)
