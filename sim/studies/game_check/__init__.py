"""Checks a game against the contract that the engine relies on."""
