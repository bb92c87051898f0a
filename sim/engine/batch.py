"""Pieces from which a game builds the structured array that a batch bot gets."""

import math

import numpy as np


def bit_table(bits: np.ndarray, width: int) -> np.ndarray:
    """One more axis, with the lowest `width` bits of each integer as booleans."""
    octets = np.ascontiguousarray(bits, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=width, bitorder="little").view(np.bool_)


def turned(rows: np.ndarray, column: str, seats: int) -> np.ndarray:
    """A per-seat column, starting with each row's own seat."""
    order = (rows["seat"][:, None] + np.arange(seats)) % seats
    return np.take_along_axis(rows[column], order, axis=1)


def house_of(rows: np.ndarray) -> np.ndarray:
    return np.where(rows["seats"] > rows["players"], rows["players"] - rows["seat"], -1).astype(np.int8)


def structured(**columns: np.ndarray) -> np.ndarray:
    """A read-only structured array with these fields."""
    length = len(next(iter(columns.values())))
    table = np.zeros(length, [(name, values.dtype, values.shape[1:]) for name, values in columns.items()])
    for name, values in columns.items():
        table[name] = values
    table.flags.writeable = False
    return table


def one_hot(values: np.ndarray, choices: range) -> np.ndarray:
    """One more axis, which is all false for a value that is not among `choices`."""
    return values[..., None] == np.array(choices)


def padded(values: np.ndarray, width: int) -> np.ndarray:
    """With zeros for the seats or slots that this table lacks."""
    wide = np.zeros((len(values), width, *values.shape[2:]))
    wide[:, : values.shape[1]] = values
    return wide


def side_by_side(*columns: np.ndarray) -> np.ndarray:
    """A row of numbers from 0 to 1 for each view."""
    flat = [column.reshape(len(column), math.prod(column.shape[1:])) for column in columns]
    return np.concatenate(flat, axis=1, dtype=np.float32).clip(0, 1)


def repeated(length: int, **values: object) -> np.ndarray:
    """The same record for each row."""
    return np.broadcast_to(structured(**{name: np.array([value]) for name, value in values.items()}), length)
