"""A run's decisions as a table: its games are played again, and each view becomes a row."""
