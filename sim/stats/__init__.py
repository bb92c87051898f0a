"""Private: ratings and estimates, frames in and frames out."""
