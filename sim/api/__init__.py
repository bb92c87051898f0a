"""Private: Alea for Python programs and notebooks. `sim` loads it on first use, and offers its names."""
