"""The HTML report: a run's pages in one file."""
