"""Texts, and what is recorded about them."""
