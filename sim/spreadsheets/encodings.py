"""Turns a file's bytes into text, and says how its names were read if it was not Unicode."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple

from sim.errors import InvalidOptionError
from sim.spreadsheets.cells import quoted

LANGUAGES = {  # what spreadsheets save as plain "CSV", by Python's names
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", *_WIDE)
# With more of them, short Western files are misread. The others have to be named.
_DETECTED = (*_UNICODE, "cp1252", "cp1251", "gb18030", "cp932", "cp949")
_MOST_NAMES = 8


class Decoded(NamedTuple):
    text: str
    encoding: str  # empty for Unicode, which cannot be misread


def checked_encoding(name: str) -> str:
    try:
        "a".encode(name)  # also refuses the codecs that are not for text, such as hex
    except (LookupError, ValueError):
        raise InvalidOptionError(
            f"Unknown encoding {quoted(name)}. Give a name such as utf-8, cp1252 (Western European), "
            "cp1250 (Central European) or cp1254 (Turkish)."
        ) from None
    return codecs.lookup(name).name


def decoded(content: bytes, encoding: str | None) -> Decoded:
    """Raises `UnicodeError` with the cause."""
    import chardet

    if encoding is None:
        found = chardet.detect(
            content, include_encodings=_DETECTED, max_bytes=len(content) + 1, compat_names=False
        )
        if not (encoding := found["encoding"]):
            raise UnicodeError("it does not look like text")
    encoding = checked_encoding(encoding)
    try:
        return Decoded(content.decode(encoding), "" if encoding in _UNICODE else encoding)
    except UnicodeError:
        raise UnicodeError(f"its text is not in the encoding {encoding}") from None


def described(encoding: str) -> str:
    return f"{LANGUAGES[encoding]} ({encoding})" if encoding in LANGUAGES else encoding


def how_names_read(encoding: str, names: Iterable[str]) -> str:
    """Shows each letter that could be wrong in one name. Empty if there is none."""
    shown, letters = list[str](), set(map(chr, range(128)))
    for name in names:
        if len(shown) < _MOST_NAMES and not letters.issuperset(name):
            shown.append(quoted(name))
            letters.update(name)
    return f"was read as {described(encoding)} text: {', '.join(shown)}" if encoding and shown else ""
