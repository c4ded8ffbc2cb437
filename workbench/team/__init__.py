"""Several people in one project."""
