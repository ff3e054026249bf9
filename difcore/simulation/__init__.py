"""Simulated tests, which go through the same counts, methods and rules as real ones."""
