"""Private: schedules, plays and reads runs."""
