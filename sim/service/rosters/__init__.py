"""Lists of people, as teachers have them. docs/contests.md says what is understood."""
