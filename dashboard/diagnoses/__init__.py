"""A bot's diagnosis: on its own page, on a contest's, and by its link."""
