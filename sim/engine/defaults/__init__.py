"""Private: what a game gets where it defines nothing of its own."""
