"""The second half of a translation: the types and the operations that the rewritten source relies on."""
