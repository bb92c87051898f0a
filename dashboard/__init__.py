"""Private: the pages that `alea dashboard` serves. They show estimates, and compute none."""
