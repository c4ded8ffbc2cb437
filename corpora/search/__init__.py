"""Searching a project: a query language, an index in columns, and what is made of the hits."""
