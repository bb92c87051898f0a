"""Contests: a roster, a deadline, one entry an author, a final and its sheet. See docs/service.md."""
