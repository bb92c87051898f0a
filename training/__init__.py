"""Trains `champion`, and probes it with best responses. docs/champion.md gives the method."""
