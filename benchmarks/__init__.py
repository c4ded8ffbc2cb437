"""Measurements of speed and accuracy. `docs/measurements.md` has the commands and the results."""
