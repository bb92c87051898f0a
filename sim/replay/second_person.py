"""Turns the games' words, which speak of a seat, into words that speak to it."""

import re

YOU = "\0"  # the seat's name while its words are written; no bot's name holds it
_IRREGULAR = {"is": "are", "has": "have"}


def _bare(verb: str) -> str:
    return _IRREGULAR.get(verb) or re.sub(r"(?:(?<=ss)|(?<=sh)|(?<=ch))es$|s$", "", verb)


def _bare_phrase(phrase: str) -> str:
    """Such as "take red 7 and bank it", from "takes red 7 and banks it"."""
    return re.sub(r"^\w+s\b|(?<= and )\w+s(?= it\b)", lambda verb: _bare(verb[0]), phrase)


def to_you(sentences: str) -> str:
    said = re.sub(f"(?<={YOU} )[^.]+", lambda phrase: _bare_phrase(phrase[0]), sentences)
    return re.sub(rf"(^|\. ){YOU}", r"\1You", said).replace(YOU, "you")


def imperative(phrase: str) -> str:
    """Of what a game's `describe_move` gives."""
    bare = _bare_phrase(phrase)
    return bare[:1].upper() + bare[1:]
