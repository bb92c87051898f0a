"""Makes a stranger's text safe to print and to store."""

import re

# Control characters but tab and newline, line and direction overrides, and lone surrogates.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str, limit: int) -> str:
    """About `limit` characters at most, with whatever could steer a terminal spelled out."""
    kept = text[: limit + 1].replace("\r\n", "\n")
    spelled = _HARMFUL.sub(lambda found: ascii(found.group())[1:-1], kept)
    return spelled if len(spelled) <= limit and len(text) <= limit else spelled[:limit] + "..."


def one_line(text: str, limit: int = 400) -> str:
    return harmless(re.sub(r"\s*[\n\t]\s*", " ", text[: 4 * limit]).strip(), limit)
