"""All that learns: running, training and scoring it."""
