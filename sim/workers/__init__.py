"""Private: where shards are played."""
