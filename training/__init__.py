"""Trains `champion`, and probes it with best responses. docs/chip-trick.md gives the method."""
