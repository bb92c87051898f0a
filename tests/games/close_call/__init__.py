"""Close Call: each seat sees its own die, and calls the total of all. docs/adding-a-game.md walks through."""
