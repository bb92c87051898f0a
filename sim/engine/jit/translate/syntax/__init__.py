"""The first half of a translation, which rewrites the source and knows no types."""
