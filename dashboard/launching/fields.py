"""The fields of a launch. Each keeps its value while it is out of sight, a file excepted."""

from collections.abc import Collection
from typing import Any, cast

import streamlit as st

from dashboard import parts, uploads
from sim.for_pages.common import AleaError, Store
from sim.for_pages.games import Game
from sim.for_pages.service import (
    ANY,
    KINDS,
    PLAYERS,
    Attachment,
    Rule,
    Value,
    bot_choices,
    default_bots,
    entry_of,
    parse_vary,
    rules_of,
)

_MOST_MEGABYTES, _RULES_IN_A_ROW = 5, 3


def text(label: str, key: str, value: str = "", placeholder: str = "", hint: str | None = None) -> str:
    typed = st.text_input(
        label, value, 200, key=f"launch {key}", help=hint, placeholder=placeholder, persist_state="session"
    )
    return (typed or "").strip()


def option(kind: str, name: str, form: str, usual: int | None = None) -> Any:
    """The field for one of a request's options, as the request declares it."""
    field = KINDS[kind].request.model_fields[name]
    label, hint, key = field.title or name, field.description or "", f"{form} {name}"
    match entry_of(field)[0]:
        case "count":
            return text(label, f"{key} of {kind}", f"{usual or field.default:,}", hint=hint)
        case "number":
            return st.number_input(
                label, 0.0, None, field.default, 1.0, "%g", f"launch {key}", hint, persist_state="session"
            )
        case "switch":
            return st.checkbox(label, key=f"launch {key}", help=hint, persist_state="session")
        case "list":
            typed = text(label, key, placeholder="With semicolons between them", hint=hint)
            return tuple(each.strip() for each in typed.split(";") if each.strip())
        case _:
            return text(label, key, placeholder="Optional", hint=hint) or None


def players(game: Game, key: str) -> int:
    sizes = list(game.players)
    place = sizes.index(game.default_players)
    return st.selectbox("Players", sizes, place, key=f"launch {key} players", persist_state="session")


def bots(store: Store, game: Game, key: str, default: list[str]) -> tuple[str, ...]:
    names, key = list(bot_choices(store, game.name)), f"launch {key} bots"
    hint = "The built-in bots, and the standing version of each registered one."
    chosen = st.multiselect(
        "Bots", names, default, key=key, help=hint, placeholder=", ".join(default), persist_state="session"
    )
    return tuple(chosen or default)


def duel_sides(store: Store, game: Game) -> tuple[str, ...]:
    names = list(bot_choices(store, game.name))
    weakest_first = game.quick_bots or default_bots(game.name, "tournament")
    rival = next((name for name in weakest_first[::-1] if name != game.coach), game.coach)
    sides = {"Bot": names.index(game.coach), "Against": names.index(rival)}
    return tuple(
        column.selectbox(label, names, place, key=f"launch {game.name} {label}", persist_state="session")
        for column, (label, place) in zip(st.columns(2), sides.items(), strict=True)
    )


def lifts_mean_time(mean_time: float, key: str) -> bool:
    label = f"Let registered bots think for longer than {mean_time * 1000:g} ms a decision on average"
    return st.checkbox(label, key=f"launch {key} lifts", persist_state="session")


def rules(game: Game, without: Collection[str]) -> dict[str, Value]:
    """Those that differ from the game's own."""
    offered = [rule for rule in rules_of(game).values() if rule.name not in without]
    plain = [rule for rule in offered if rule.takes != "file"]
    columns = [column for _ in plain[::_RULES_IN_A_ROW] for column in st.columns(_RULES_IN_A_ROW)]
    found = {}
    for rule, column in zip(plain, columns, strict=False):
        with column:
            found[rule] = value_of(game, rule)
            parts.caption(rule.explanation or "")
    found |= {rule: value_of(game, rule) for rule in offered if rule.takes == "file"}
    return {rule.name: value for rule, value in found.items() if value != rule.default}


def value_of(game: Game, rule: Rule) -> Value:
    label, key = _label(rule.name), f"launch {game.name} rule {rule.name}"
    if rule.takes == "number":
        return st.number_input(
            label,
            rule.least,
            rule.most,
            rule.default,
            key=key,
            persist_state="session",
        )
    if rule.takes == "choice":
        place = rule.choices.index(rule.default)
        return st.selectbox(label, rule.choices, place, key=key, persist_state="session")
    file = st.file_uploader(f"Your own {label} (optional)", key=key, max_upload_size=_MOST_MEGABYTES)
    encoding = uploads.choose_encoding(f"{key} encoding")
    return Attachment.of(file.name, uploads.in_unicode(file, encoding)) if file else rule.default


def varied(game: Game) -> dict[str, tuple[Value, ...]]:
    known, key = rules_of(game), f"launch {game.name} vary"
    hint = "Several make a grid, with a variant for each combination."
    names = st.multiselect(
        "Vary", [*known, PLAYERS], list(known)[:1], key=key, help=hint, persist_state="session"
    )
    sizes = Rule(PLAYERS, "choice", str(game.default_players), tuple(map(str, game.players)))
    found = {}
    for name in names:
        found[name] = _values_of(game, rule := known.get(name, sizes))
        parts.caption(rule.explanation or "")
    parts.caption("The other values are compared with the first, on the same luck.")
    return found


def free_to_change(game: Game) -> dict[str, tuple[Value, ...]]:
    """For a search."""
    known = {name: rule for name, rule in rules_of(game).items() if rule.takes != "file"}
    usual, key = [name for name in known if name not in game.fixed_rules], f"{game.name} may change"
    names = st.multiselect(
        "Rules that may change", list(known), usual, key=f"launch {key}", persist_state="session"
    )
    found: dict[str, tuple[Value, ...]] = {}
    columns = [column for _ in names[::_RULES_IN_A_ROW] for column in st.columns(_RULES_IN_A_ROW)]
    for name, column in zip(names, columns, strict=False):
        rule = known[name]
        example = f"Any, or such as {rule.default}-{rule.default + 5}" if rule.takes == "number" else "Any"
        with column:
            typed = text(f"Values of {_label(name)}", f"{key} {name}", placeholder=example)
            parts.caption(rule.explanation or "")
        found[name] = _listed(name, typed) or (ANY,)
    return found


def _listed(name: str, typed: str) -> tuple[Value, ...]:
    """What cannot be read as a list goes on whole, so that the plan says what is wrong with it."""
    try:
        return tuple(cast(dict[str, list[str]], parse_vary({name: typed.strip(", ")}))[name])
    except AleaError:
        return (typed,) if typed else ()


def _values_of(game: Game, rule: Rule) -> tuple[Value, ...]:
    label, key = f"Values of {_label(rule.name)}", f"{game.name} values of {rule.name}"
    if rule.takes == "number":
        another = rule.default + max(1, rule.default // 5)
        typed = text(label, key, f"{rule.default}, {another}", hint="With commas between them.")
        return _listed(rule.name, typed)
    key = f"launch {key}"
    if rule.takes == "choice":
        usual_first = sorted(rule.choices, key=lambda choice: choice != rule.default)
        return tuple(st.multiselect(label, rule.choices, usual_first, key=key, persist_state="session"))
    files = st.file_uploader(label, accept_multiple_files=True, key=key, max_upload_size=_MOST_MEGABYTES)
    encoding = uploads.choose_encoding(f"{key} encoding")
    decks = [Attachment.of(file.name, uploads.in_unicode(file, encoding)) for file in files]
    has_usual = st.checkbox(
        f"Begin with the {rule.default}", True, key=f"{key} usual", persist_state="session"
    )
    return (rule.default, *decks) if has_usual else tuple(decks)


def _label(name: str) -> str:
    """As the command and the docs spell it."""
    return name.replace("_", r"\_")
