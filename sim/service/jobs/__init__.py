"""Private: the queue of jobs, and the process that plays them."""
