"""The Balance page's topics: `common` for any game, and a module named after each game's package."""
