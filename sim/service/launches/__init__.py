"""Private: jobs that the organiser starts from a page."""
