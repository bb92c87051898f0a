"""Private: the engine's side of the processes in which bots run."""
