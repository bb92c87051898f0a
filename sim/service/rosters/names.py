"""From a name as it is typed to an author's name."""

import re

from sim.spreadsheets.cells import tidy

_APOSTROPHES, _MIDDLE_DOTS = "\u2018\u2019\u02bc`", "\u00b7\u30fb\u200c"
_LOOK_ALIKES = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_MIDDLE_DOTS, " "))
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
_EAST_ASIAN = re.compile("[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af ]+")
_WITH_ADDRESS = re.compile(r"([^<>@]+)<[^<>]+@[^<>]+>")


def typed(cell: str) -> str:
    return " ".join(tidy(cell).translate(_LOOK_ALIKES).split())


def whole_name(cell: str) -> str:
    """`Lee, Ann` and `Ann Lee <ann@example.org>` are both Ann Lee."""
    text = typed(cell)
    text = found[1].strip(' "') if (found := _WITH_ADDRESS.fullmatch(text)) else text
    parts = [part.strip() for part in text.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    parts = [part for part in parts if part not in suffixes]
    if not 1 <= len(parts) <= 2:
        return text
    return " ".join([joined(parts[1], parts[0]) if len(parts) == 2 else parts[0], *suffixes])


def joined(first: str, last: str) -> str:
    """In Chinese, Japanese and Korean script the family name leads."""
    parts = [last, first] if _EAST_ASIAN.fullmatch(first + last) else [first, last]
    return " ".join(filter(None, parts))


def is_address(cell: str) -> bool:
    return bool(re.fullmatch(r"[^\s<>@]+@[^\s<>@]+", cell.strip()))


def of_address(cell: str) -> str:
    return typed(cell).partition("@")[0]
