"""Keyed chance: a random word is a function of a key and a place, never of earlier draws.

The mixing function is SplitMix64's (Steele, Lea and Flood, 2014). Stored runs are replayed through
these functions, so a change here is a new version of every game's rules.
"""

import hashlib

import numpy as np

from sim.engine.compilable import compiled_as

_WORD = (1 << 64) - 1
_STEP, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


def _word_compiled(key: int, place: int) -> np.uint64:
    mixed = np.uint64(key) + np.uint64(place + 1) * np.uint64(_STEP)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(_FIRST)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(_SECOND)
    return mixed ^ (mixed >> np.uint64(31))


@compiled_as(_word_compiled)
def word(key: int, place: int) -> int:
    """The 64 random bits that `key` has at `place`."""
    mixed = (key + (place + 1) * _STEP) & _WORD
    mixed = ((mixed ^ (mixed >> 30)) * _FIRST) & _WORD
    mixed = ((mixed ^ (mixed >> 27)) * _SECOND) & _WORD
    return mixed ^ (mixed >> 31)


def words(keys: np.ndarray | np.uint64, place: int | np.ndarray) -> np.ndarray:
    """`word` for an array of keys, or of places."""
    mixed = np.add(keys, ((place + 1) * _STEP) & _WORD, dtype=np.uint64)
    mixed ^= mixed >> 30
    mixed *= _FIRST
    mixed ^= mixed >> 27
    mixed *= _SECOND
    mixed ^= mixed >> 31
    return mixed


def below(bits: int, limit: int) -> int:
    """An even pick from `range(limit)`, from the top bits of a word. `intrinsics` compiles it."""
    return (bits * limit) >> 64


@compiled_as(lambda bits, limit: np.uint64(bits) * np.uint64(limit))
def rest(bits: int, limit: int) -> int:
    """The randomness that `below(bits, limit)` left unused, for a further pick."""
    return (bits * limit) & _WORD


def secret(seed: str, purpose: str) -> tuple[int, int]:
    """128 bits for one purpose. The hash is one-way, so a bot's `rng` tells nothing about the deals."""
    digest = hashlib.blake2b(f"{purpose}:{seed}".encode(), digest_size=16).digest()
    return int.from_bytes(digest[:8], "little"), int.from_bytes(digest[8:], "little")
