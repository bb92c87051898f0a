"""Private: the diagnoses that authors ask for on a bot's page, and that a contest's entrants get."""
