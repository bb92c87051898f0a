"""Private: all that the dashboard may use of `sim`, by subject. import-linter refuses it anything else."""
