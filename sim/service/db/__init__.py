"""Private: the service's database."""
