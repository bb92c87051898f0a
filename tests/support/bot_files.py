"""Writes small bots to disk."""

import textwrap

CAREFUL = "return min(view.legal) if view.taking else max(view.legal)"
LOWEST = "return view.legal[0]"


def bot_source(name, body=LOWEST, top="", game="chip-trick", form=""):
    """Without `top`, the body starts on line 4."""
    flag = f", {form}=True" if form else ""
    head = f"from sim import bot\n{top}\n" if top else "from sim import bot\n"
    return f'{head}@bot("{game}"{flag})\ndef {name}(view, rng):\n{textwrap.indent(body, "    ")}\n'


def write_bot(folder, name, *parts, **options):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.py"
    path.write_text(bot_source(name, *parts, **options), encoding="utf-8")
    return path


def now_and_then(action, chance):
    """A body that does this on some decisions, and otherwise plays carefully."""
    return f"if rng.random() < {chance}:\n{textwrap.indent(action, '    ')}\n{CAREFUL}"
