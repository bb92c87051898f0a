"""Private: runs and registered bots on disk."""
