"""Private: workers on Ray, which is driven from a process of its own."""
