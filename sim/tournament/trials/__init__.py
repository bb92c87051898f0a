"""Private: variants of one bot play the same deals against the same rivals. Diagnoses and tunings do this."""
