"""What the editor can start from: a template, or an author's own latest source."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, get_args

from sim.for_pages.common import AleaError, Store
from sim.for_pages.games import game_names, get_game
from sim.for_pages.results import BotVersion, Registry
from sim.for_pages.service import ENTRY, VALUES, Form, Viewer, receipts, template, zipped

MOST_BYTES = 200_000  # the editor's text crosses the network at every change


class BotDraft(NamedTuple):
    entry: str  # the file that is edited
    text: str
    others: dict[str, bytes]  # they are submitted with it, as they are
    bot: BotVersion | None = None  # that it is the source of

    def without_values(self) -> "BotDraft":
        """Its parameters then have the defaults that its text gives them."""
        return self._replace(others={name: data for name, data in self.others.items() if name != VALUES})

    def upload(self, text: str) -> tuple[str, bytes]:
        """A file's name and content."""
        content = text.encode(errors="replace")
        if self.bot and self.others:
            return f"{self.bot.name}.zip", zipped({**self.others, self.entry: content})
        return self.entry, content


def starts(store: Store, viewer: Viewer) -> dict[str, Callable[[], BotDraft]]:
    """By what the menu calls them. Only the chosen one is read."""
    found: dict[str, Callable[[], BotDraft]] = {
        f"{get_game(game).title}: the {form} template": partial(_of_template, game, form)
        for form in get_args(Form)
        for game in game_names()
        if form != "batch" or get_game(game).has_batch_views
    }
    latest = {entry.identity: entry.bot for entry in Registry(store).versions()}
    for bot in latest.values():
        if bot.author == viewer.name and bot.game in game_names():
            found[f"{get_game(bot.game).title}: your {bot.name}"] = partial(_of_bot, store, viewer, bot)
    return found


def _of_template(game: str, form: Form) -> BotDraft:
    return BotDraft("my_bot.py", template(game, form), {})


def _of_bot(store: Store, viewer: Viewer, bot: BotVersion) -> BotDraft:
    files = dict(receipts.source(store, viewer, bot.game, bot.author, bot.name, bot.version))
    entry = next(iter(files)) if len(files) == 1 else ENTRY
    content, way_out = files.pop(entry), "Download its source below, and upload it when you have changed it."
    if len(content) > MOST_BYTES:
        raise AleaError(f"{entry} is too long to edit here. {way_out}")
    try:
        return BotDraft(entry, content.decode("utf-8-sig").replace("\r\n", "\n"), files, bot)
    except UnicodeDecodeError:
        raise AleaError(f"{entry} is not in UTF-8, so it cannot be edited here. {way_out}") from None
