"""Private: the loop over shards, and what a worker does with one."""
