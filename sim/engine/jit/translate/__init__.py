"""Turns Python as people write it into the part of Python that numba compiles, with the same meaning."""
