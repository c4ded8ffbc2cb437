"""Settling the words that the tagger is unsure of."""
