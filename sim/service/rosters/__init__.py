"""Lists of people, as teachers have them. docs/formats.md says what is understood."""
