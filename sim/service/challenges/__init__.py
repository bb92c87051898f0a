"""Private: the duels that authors start from a bot's page. Each is a stored run of two bots."""
