"""Phrases that the games' `words` modules share."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)
