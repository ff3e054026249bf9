"""One module per method: counts in, estimates out, for every batch and item at once."""
