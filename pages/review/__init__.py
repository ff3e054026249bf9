"""A review: its tests, settings and decisions, and the file that keeps them."""
